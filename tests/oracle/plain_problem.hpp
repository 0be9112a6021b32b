#pragma once

#include <vector>

#include "weft/model/costs.hpp"

namespace weft::plain {

/// The papers' model: one task at a time on each node, a matrix of run times, and one cost for each edge.
struct Problem {
  struct Neighbour {
    int task = 0;
    double transfer = 0;
  };

  /// Every node must hold every task, all links must be alike, and the graph must have no joins.
  explicit Problem(const Costs& costs);

  int task_count() const { return static_cast<int>(run_times.size()); }
  int node_count() const { return static_cast<int>(run_times.front().size()); }

  std::vector<std::vector<double>> run_times;
  std::vector<std::vector<Neighbour>> parents;
  std::vector<std::vector<Neighbour>> children;
  /// Each task comes after its parents.
  std::vector<int> order;
};

struct Slot {
  int node = 0;
  double start = 0;
  double end = 0;
};

/// A schedule under construction, with a sorted list of slots for each node.
class PartialSchedule {
 public:
  explicit PartialSchedule(const Problem& problem);

  /// Finds the node's first gap that fits the task after its inputs have arrived.
  Slot earliest_slot(int task, int node) const;
  void place(int task, const Slot& slot);
  void clear();

  const std::vector<Slot>& slots() const { return slots_; }
  double makespan() const;

 private:
  const Problem* problem_;
  std::vector<Slot> slots_;
  std::vector<std::vector<Slot>> by_node_;
};

}  // namespace weft::plain
