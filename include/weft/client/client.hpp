#pragma once

#include "weft/base/input_error.hpp"
#include "weft/recipes/recipes.hpp"

namespace weft::client {

/// A cluster, for a program that has work for it. While it lives, a thread follows all the jobs that this
/// machine has sent there, in this process or an earlier one, and fetches their results.
class Client {
 public:
  /// It logs in when it first has to. That thread calls `on_change`.
  explicit Client(Host host, Tasks::Observer on_change = {});

  Progress submit(const Job& job) { return recipes_.submit(job); }
  /// With the files that `bundle_workflow` picks.
  Progress submit_workflow(const std::filesystem::path& file,
                           const std::vector<std::filesystem::path>& sent = {});
  /// Until it has ended, and its results are here.
  Progress wait(const Progress& job) { return tasks().wait(job.id); }
  void cancel(const Progress& job) { tasks().cancel(job.id); }

  /// Oldest first, as last seen.
  std::vector<Progress> jobs() { return tasks().list(); }
  /// The latest of that name.
  std::optional<Progress> find(const std::string& name);
  ClusterInfo describe_cluster() { return tasks().describe_cluster(); }

  /// The layers below.
  Recipes& recipes() { return recipes_; }
  Tasks& tasks() { return recipes_.tasks(); }

 private:
  Recipes recipes_;
};

}  // namespace weft::client
