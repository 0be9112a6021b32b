#pragma once

#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// PEFT's table (OCT): the least time from a task's end on a node to the end of the workflow, were every
/// node always free.
class OptimisticCosts {
 public:
  explicit OptimisticCosts(const Costs& costs);

  Seconds at(TaskId task, NodeId node) const {
    return table_[(index_of(task) * node_count_) + index_of(node)];
  }
  /// Each task's mean over the nodes.
  const PerTask<Seconds>& ranks() const { return ranks_; }

 private:
  std::size_t node_count_;
  std::vector<Seconds> table_;
  PerTask<Seconds> ranks_;
};

}  // namespace weft
