#pragma once

#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// The longest path from each task's start to an exit, by the given times for tasks and edges.
template <class TaskTime, class EdgeTime>
PerTask<Seconds> longest_paths(const Graph& graph, TaskTime task_time, EdgeTime edge_time) {
  PerTask<Seconds> length(graph.vertex_count());
  for (std::size_t position = length.size(); position-- > 0;) {
    const TaskId task = graph.order()[position];
    const Seconds from_start = length[task] += task_time(task);
    for (const Edge& edge : graph.parents(task)) {
      length[edge.parent] = later(length[edge.parent], edge_time(edge) + from_start);
    }
  }
  return length;
}

/// HEFT's rank: the longest path from a task's start to an exit, by mean costs.
PerTask<Seconds> upward_ranks(const Costs& costs);

/// CPOP's priority: a task's upward rank plus its downward rank. That is the length of the longest path
/// through the task.
PerTask<Seconds> through_ranks(const Costs& costs, const PerTask<Seconds>& upward);

}  // namespace weft
