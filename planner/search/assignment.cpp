#include "planner/search/assignment.hpp"

#include <algorithm>

#include "planner/schedulers/placement/placement.hpp"

namespace weft {

Assignment Assignment::of(const Schedule& schedule, const Costs& costs) {
  const Graph& graph = costs.graph();
  Assignment assignment{graph.order(), PerTask<NodeId>(graph.vertex_count())};
  PerTask<std::pair<Seconds, Seconds>> times(graph.vertex_count());
  for (const TaskId task : costs.tasks()) {
    assignment.nodes[task] = schedule[task].node;
    times[task] = {schedule[task].start, schedule[task].end};
    for (const Arc arc : graph.children(task)) {
      if (graph.is_join(arc.child))
        times[arc.child] = std::max(times[arc.child], {schedule[task].end, schedule[task].end});
    }
  }
  std::ranges::stable_sort(assignment.order, {}, [&](TaskId task) { return times[task]; });
  return assignment;
}

Schedule Assignment::to_schedule(const Costs& costs) const {
  Placement placement(costs);
  for (const TaskId task : order) placement.place(task, nodes[task]);
  return std::move(placement).take();
}

std::vector<TaskId> critical_path_of(const Schedule& schedule, const Costs& costs) {
  const Graph& graph = costs.graph();
  std::vector path{
      static_cast<TaskId>(std::ranges::max_element(schedule, {}, &Slot::end) - schedule.begin())};
  while (!graph.parents(path.back()).empty()) {
    const TaskId task = path.back();
    path.emplace_back();
    Seconds latest{-1};
    const auto consider = [&](const Edge& edge) {
      const Slot& parent = schedule[edge.parent];
      const Seconds arrival = parent.end + costs.transfer_time(edge, parent.node, schedule[task].node);
      if (arrival <= latest) return;
      latest = arrival;
      path.back() = edge.parent;
    };
    for (const Edge& edge : graph.parents(task)) {
      std::ranges::for_each(graph.is_join(edge.parent) ? graph.parents(edge.parent) : std::span(&edge, 1),
                            consider);
    }
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace weft
