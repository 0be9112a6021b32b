#pragma once

#include "runtime/coordinator/replanner.hpp"
#include "runtime/coordinator/run_context.hpp"

namespace weft {

/// Carries out what the owner asks of a live run. Each method takes a name as --only does, gives a sentence
/// for the user, and throws an InputError to refuse.
class TaskRequests {
 public:
  TaskRequests(RunContext& run, Replanner& replanner) : run_(&run), replanner_(&replanner) {}

  std::string cancel(const std::string& name);
  std::string retry(const std::string& name);
  /// Names the tasks that the owner has cancelled and not retried. The text is empty if there are none.
  std::string cancellation() const;

 private:
  std::vector<TaskId> tasks_named(const std::string& name) const;
  std::string list_of(const std::vector<TaskId>& tasks) const;

  RunContext* run_;
  Replanner* replanner_;
  std::vector<TaskId> cancelled_;
};

}  // namespace weft
