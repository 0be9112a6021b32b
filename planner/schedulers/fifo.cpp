#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/placement/placement.hpp"
#include "planner/schedulers/schedulers.hpp"
#include "planner/schedulers/tolerance.hpp"

namespace weft {
namespace {

void place_on_idlest_node(TaskId task, const Costs& costs, Placement& placement) {
  NodeId idlest{};
  Seconds idle_since = kNever;
  for (const CandidateNodes::Entry& candidate : placement.candidate_nodes()) {
    if (!costs.can_run(task, candidate.node)) continue;
    if (const Seconds since = placement.free_from(task, candidate.node); clearly_less(since, idle_since)) {
      idlest = candidate.node;
      idle_since = since;
    }
  }
  placement.place(task, idlest, idle_since);
}

}  // namespace

/// The baseline, which ignores speeds: the task that has been ready longest goes to the node that has been
/// idle longest.
Schedule schedule_fifo(const Costs& costs) {
  const Graph& graph = costs.graph();
  Frontier frontier(graph);
  Placement placement(costs);
  LeastFirst<std::pair<std::uint64_t, TaskId>> ready;
  const auto offer = [&](TaskId task) {
    Seconds since{0};
    for (const Edge& edge : graph.parents(task)) since = later(since, placement.slot(edge.parent).end);
    ready.emplace(graph.is_join(task) ? 0 : tie_key(since), task);
  };
  for (const TaskId task : graph.vertices()) {
    if (frontier.is_ready(task)) offer(task);
  }
  while (!ready.empty()) {
    const TaskId task = ready.top().second;
    ready.pop();
    place_on_idlest_node(task, costs, placement);
    frontier.take(task, offer);
  }
  return std::move(placement).take();
}

}  // namespace weft
