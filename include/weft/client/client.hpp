#pragma once

#include "weft/base/input_error.hpp"
#include "weft/recipes/recipes.hpp"

namespace weft::client {

/// Runs a program's work on a cluster. While it exists, a background thread follows all the jobs that this
/// machine has sent there, from this process or an earlier one, and fetches their results.
class Client {
 public:
  /// It logs in when it first needs to. The background thread calls `on_change`.
  explicit Client(Host host, Tasks::Observer on_change = {});

  Progress submit(const Job& job) { return recipes_.submit(job); }
  /// Submits a workflow file with the files that `bundle_workflow` picks.
  Progress submit_workflow(const std::filesystem::path& file,
                           const std::vector<std::filesystem::path>& sent = {});
  /// Waits until the job has ended and its results have been fetched.
  Progress wait(const Progress& job) { return tasks().wait(job.id); }
  void cancel(const Progress& job) { tasks().cancel(job.id); }

  /// Gives the jobs as they were last seen, oldest first.
  std::vector<Progress> jobs() { return tasks().list(); }
  /// Gives the latest job with that name.
  std::optional<Progress> find(const std::string& name);
  ClusterInfo describe_cluster() { return tasks().describe_cluster(); }

  /// These give access to the lower layers.
  Recipes& recipes() { return recipes_; }
  Tasks& tasks() { return recipes_.tasks(); }

 private:
  Recipes recipes_;
};

}  // namespace weft::client
