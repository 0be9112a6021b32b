#include "planner/engine/policies/fifo_policy.hpp"

#include <algorithm>

namespace weft::engine {

void FifoPolicy::dispatch(Dispatcher& dispatcher, Seconds now) {
  dispatcher.serve_dirty_nodes(now);
  for (std::deque<TaskId>& unplaced = ready_->unplaced(); !unplaced.empty(); unplaced.pop_front()) {
    const TaskId task = unplaced.front();
    const auto has_room = [&](NodeId node) {
      return placer_->may_move(task, node) &&
             spare_room_on(state(), node).covers(state().retries.demand(task, node));
    };
    const auto idlest = std::ranges::find_if(loads_.idle(), has_room, &std::pair<double, NodeId>::second);
    if (idlest == loads_.idle().end()) return;
    const NodeId node = idlest->second;
    ready_->move(task, {node, now, now + state().estimator.run_time(task, node)});
    dispatcher.serve_dirty_nodes(now);
  }
}

void FifoPolicy::on_node_served(NodeId node, Seconds now) {
  // Only idle nodes get tasks, so a quarantined one is listed too, for the tasks that no other can run.
  loads_.update(state(), node, state().health.state(node) != NodeState::lost, now.count());
}

}  // namespace weft::engine
