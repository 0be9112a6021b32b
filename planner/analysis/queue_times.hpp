#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "planner/analysis/actual_path.hpp"

namespace weft {

/// Finds how long the tasks of an elastic run waited for further jobs, and how long the plan had them wait.
class QueueTimes {
 public:
  /// The arguments must outlive this object.
  QueueTimes(const RunStatus& status, const Graph& graph);

  /// How long after `since` the attempt's job was in the queue.
  Seconds actual(AttemptRef attempt, Seconds since) const;
  /// How long after `since` the plan had the task wait for a further job, and for its files to get there.
  Seconds planned(TaskId task, Seconds since) const;
  /// For a live run in which nothing can start until a further job does, how long that has been so after
  /// `since`.
  Seconds current(Seconds since) const;

 private:
  const RunStatus* status_;
  const Graph* graph_;
  std::map<std::string_view, const AllocationStatus*> jobs_;
  /// For each partition, the sorted ends of the tasks that were planned there.
  std::map<NodeId, std::vector<Seconds>> planned_ends_;
};

}  // namespace weft
