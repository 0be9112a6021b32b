#pragma once

#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// The longest path from each task's start to an exit, by the given times for tasks and edges.
template <class TaskTime, class EdgeTime>
PerTask<Seconds> longest_paths(const Graph& graph, TaskTime task_time, EdgeTime edge_time) {
  PerTask<Seconds> length(graph.order().size());
  for (std::size_t position = length.size(); position-- > 0;) {
    const TaskId task = graph.order()[position];
    length[task] += task_time(task);
    for (const Edge& edge : graph.parents(task)) {
      length[edge.parent] = std::max(length[edge.parent], edge_time(edge) + length[task]);
    }
  }
  return length;
}

/// HEFT's rank: the longest path to an exit by mean costs.
inline PerTask<Seconds> upward_ranks(const Costs& costs) {
  return longest_paths(
      costs.graph(), [&](TaskId task) { return costs.mean_run_time(task); },
      [&](const Edge& edge) { return costs.mean_transfer_time(edge); });
}

}  // namespace weft
