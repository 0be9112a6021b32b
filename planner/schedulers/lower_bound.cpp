#include "weft/schedulers/lower_bound.hpp"

#include <algorithm>

#include "weft/schedulers/ranks.hpp"

namespace weft {

Seconds makespan_lower_bound(const Costs& costs) {
  const PerNode<Node>& nodes = costs.platform().nodes;
  double total_speed = 0;
  for (const Node& node : nodes) total_speed += node.speed * node.capacity.cores;

  Seconds total_work{0};
  for (const TaskId task : costs.tasks()) {
    Seconds least = kNever;
    for (const NodeId node : costs.nodes())
      least = std::min(least, costs.run_time(task, node) * nodes[node].speed);
    total_work += least * costs.needs(task).cores;
  }

  Seconds bound = total_work / total_speed;
  const auto shortest_run = [&](TaskId task) { return std::ranges::min(costs.run_times(task)); };
  for (const Seconds path :
       longest_paths(costs.graph(), shortest_run, [](const Edge&) { return Seconds{0}; })) {
    bound = std::max(bound, path);
  }
  return bound;
}

}  // namespace weft
