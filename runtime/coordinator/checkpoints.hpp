#pragma once

#include <set>

#include "runtime/coordinator/run_context.hpp"

namespace weft {

/// Asks the tasks that can save their state to do so, in time for the job's limit.
class Checkpoints {
 public:
  explicit Checkpoints(RunContext& run) : run_(&run) {}

  void order_if_due();
  /// The orders that were sent while the node was away never reached it.
  void on_back(NodeId node);
  /// How long the running tasks may take to save their state if the run is cancelled.
  Seconds longest_grace() const;

 private:
  RunContext* run_;
  std::set<std::pair<TaskId, int>> asked_;
};

}  // namespace weft
