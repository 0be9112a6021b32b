#pragma once

#include "weft/recipes/job_workflow.hpp"
#include "weft/tasks/tasks.hpp"

namespace weft::client {

/// Turns jobs into workflows by following one host's recipes, and submits them through Tasks.
class Recipes {
 public:
  explicit Recipes(Host host) : tasks_(std::move(host)) {}

  /// Gives what `submit` would send.
  Bundle bundle(const Job& job) {
    return bundle_job(job, {[this](const std::string& name) { return tasks_.find_recipe(name); },
                            [this] { return tasks_.describe_cluster(); }});
  }
  Progress submit(const Job& job) { return tasks_.submit(bundle(job)); }
  Tasks& tasks() { return tasks_; }

 private:
  Tasks tasks_;
};

}  // namespace weft::client
