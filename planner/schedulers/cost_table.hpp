#pragma once

#include <functional>
#include <span>
#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// For each task and kind of node, the time that remains from the task's end there to the end of the
/// workflow.
class CostTable {
 public:
  /// PEFT's optimistic cost table (OCT): the least remaining time, if every node were always free.
  static CostTable optimistic(const Costs& costs);
  /// The same table, computed over only the edges that `counts` accepts.
  static CostTable optimistic(const Costs& costs, const std::function<bool(const Edge&)>& counts);
  /// IPEFT's pessimistic cost table (PCT): the greatest remaining time.
  static CostTable pessimistic(const Costs& costs);

  /// The row is indexed by the kind of node.
  std::span<const Seconds> row(TaskId task) const { return {&table_[index_of(task) * width_], width_}; }
  /// Each task's mean over all nodes. PEFT uses this as its rank.
  const PerTask<Seconds>& means() const { return means_; }
  /// The same from the task's start, and so with its own mean run time.
  PerTask<Seconds> means_from_start(const Costs& costs) const;

 private:
  explicit CostTable(const Costs& costs);
  /// Visits children before parents, and calls `pass_up(task, remaining times from its start)`, which updates
  /// the rows of the task's parents.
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
