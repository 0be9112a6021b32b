#pragma once

#include <functional>
#include <span>
#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// For each task and kind of node, a time from the task's end there to the end of the workflow.
class CostTable {
 public:
  /// PEFT's OCT: the least such time, were every node always free.
  static CostTable optimistic(const Costs& costs);
  /// The same over the edges that `counts` accepts.
  static CostTable optimistic(const Costs& costs, const std::function<bool(const Edge&)>& counts);
  /// IPEFT's PCT: the greatest such time.
  static CostTable pessimistic(const Costs& costs);

  /// By the kind's index.
  std::span<const Seconds> row(TaskId task) const { return {&table_[index_of(task) * width_], width_}; }
  /// Each task's mean over the nodes.
  const PerTask<Seconds>& means() const { return means_; }

 private:
  explicit CostTable(const Costs& costs);
  /// Children first, calls `pass_up(task, times from its start by kind)` to raise its parents' rows.
  template <class PassUp>
  void fill(const Costs& costs, PassUp pass_up);
  template <class Counts>
  void fill_optimistically(const Costs& costs, Counts counts);
  Seconds* row_to_fill(TaskId task) { return &table_[index_of(task) * width_]; }

  std::size_t width_;
  std::vector<Seconds> table_;
  PerTask<Seconds> means_;
};

}  // namespace weft
