#include "planner/schedulers/placement/node_timelines.hpp"

namespace weft {

NodeTimelines::NodeTimelines(const Costs& costs) : costs_(&costs), shapes_(costs), candidates_(costs) {
  timelines_.reserve(costs.node_count());
  for (const Node& node : costs.platform().nodes) timelines_.add(Timeline(node.capacity, shapes_));
}

void NodeTimelines::consider_all_nodes() {
  for (const NodeId node : costs_->nodes()) candidates_.use(node);
}

void NodeTimelines::reserve_on_trial(TaskId task, const Slot& slot) {
  timelines_[slot.node].reserve_on_trial(slot.start, slot.end, demand_of(task));
  trials_.push_back({task, slot, candidates_.next_twin(slot.node)});
  candidates_.use(slot.node);
}

void NodeTimelines::end_last_trial() {
  const auto& [task, slot, added_twin] = trials_.back();
  timelines_[slot.node].end_trial(slot.start, slot.end, demand_of(task));
  if (added_twin) candidates_.remove_twin(slot.node, *added_twin);
  trials_.pop_back();
}

}  // namespace weft
