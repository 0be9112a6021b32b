#include "planner/search/lanes.hpp"

#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/placement/shapes.hpp"

namespace weft {

std::optional<Lanes> Lanes::of(const Costs& costs) {
  const Shapes shapes(costs);
  Lanes lanes;
  lanes.node_count_ = costs.node_count();
  for (const NodeId node : costs.nodes()) {
    const auto count = shapes.lanes_in(costs.platform().nodes[node].capacity);
    if (!count) return std::nullopt;
    for (std::size_t lane = std::min<std::size_t>(*count, costs.task_count()); lane > 0; --lane)
      lanes.nodes_.add(node);
  }
  lanes.count_ = lanes.nodes_.size();
  for (std::size_t join = costs.task_count(); join < costs.graph().vertex_count(); ++join) {
    lanes.nodes_.add(static_cast<NodeId>(costs.node_count()));
  }
  return lanes;
}

PerTask<LaneId> Lanes::assign_lanes(const Schedule& schedule, const std::vector<TaskId>& by_start) const {
  PerNode<LeastFirst<std::pair<Seconds, LaneId>>> free_from(node_count_);
  for (const LaneId lane : IdRange<LaneId>(count())) free_from[nodes_[lane]].emplace(Seconds{0}, lane);
  PerTask<LaneId> lanes(by_start.size());
  for (const TaskId task : by_start) {
    if (!schedule.contains(task)) {
      lanes[task] = static_cast<LaneId>(count() + index_of(task) - schedule.size());
      continue;
    }
    auto& on_node = free_from[schedule[task].node];
    lanes[task] = on_node.top().second;
    on_node.pop();
    on_node.emplace(schedule[task].end, lanes[task]);
  }
  return lanes;
}

}  // namespace weft
