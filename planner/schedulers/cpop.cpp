#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/placement/placement.hpp"
#include "planner/schedulers/ranks.hpp"
#include "planner/schedulers/schedulers.hpp"
#include "planner/schedulers/tolerance.hpp"

namespace weft {
namespace {

/// CPOP's critical path. Where paths are equally long, it goes through the task that comes first in the file.
std::vector<TaskId> longest_path(const Costs& costs, const PerTask<Seconds>& upward) {
  const Graph& graph = costs.graph();
  std::vector<TaskId> entries;
  for (const TaskId task : costs.tasks()) {
    if (graph.parents(task).empty()) entries.push_back(task);
  }
  std::vector path{
      *std::ranges::max_element(entries, clearly_less, [&](TaskId task) { return upward[task]; })};
  const auto length_through = [&](Arc arc) {
    return costs.mean_transfer_time(graph.edge(arc)) + upward[arc.child];
  };
  while (!graph.children(path.back()).empty()) {
    path.push_back(std::ranges::max(graph.children(path.back()), clearly_less, length_through).child);
  }
  std::erase_if(path, [&](TaskId vertex) { return graph.is_join(vertex); });
  return path;
}

NodeId fastest_node_for(Chain group, const Costs& costs) {
  NodeId fastest{};
  Seconds least = kNever;
  for (const NodeId node : costs.kinds().examples()) {
    Seconds total{0};
    for (const TaskId task : group) total += costs.run_time(task, node);
    if (!clearly_less(total, least)) continue;
    fastest = node;
    least = total;
  }
  return fastest;
}

}  // namespace

/// Critical Path On a Processor (Topcuoglu, Hariri and Wu, 2002).
Schedule schedule_cpop(const Costs& costs) {
  const PerTask<Seconds> upward = upward_ranks(costs);
  const std::vector<TaskId> path = longest_path(costs, upward);
  PerTask<std::optional<NodeId>> pinned(upward.size());
  for (Chain rest = path; !rest.empty();) {
    const Chain group = rest.first(placeable_length(rest, costs));
    const NodeId node = fastest_node_for(group, costs);
    for (const TaskId task : group) pinned[task] = node;
    rest = rest.subspan(group.size());
  }

  Placement placement(costs);
  for (const TaskId task : in_rank_order(costs.graph(), through_ranks(costs, upward))) {
    if (const auto node = pinned[task]) {
      placement.place(task, *node);
    } else {
      placement.place_on_best_node({&task, 1});
    }
  }
  return std::move(placement).take();
}

}  // namespace weft
