#include "planner/engine/spare_nodes.hpp"

#include <algorithm>

namespace weft::engine {

namespace {

/// False if any node may yet be needed.
bool mark_planned_nodes(const EngineState& state, PerNode<bool>& is_needed) {
  for (const TaskId task : state.queues.order()) {
    if (state.tasks.is_finished(task)) continue;
    // The tasks that it will add to the workflow are not known.
    if (state.workflow().expansions.contains(task) || state.rules_of(task).capture == Capture::driver)
      return false;
    is_needed[state.queues.node_of(task)] = true;
    for (const NodeId partner : state.queues.partners_of(task)) is_needed[partner] = true;
  }
  for (const auto& [file, holders] : state.stager.awaited_copies()) {
    if (std::ranges::none_of(holders, [&](NodeId node) -> bool { return is_needed[node]; }))
      is_needed[holders.front()] = true;
  }
  return true;
}

/// Leaves each task that may get a second attempt one node for it, which they share if they can.
void keep_nodes_for_second_attempts(const EngineState& state, std::vector<NodeId>& spare) {
  std::vector<NodeId> kept;
  for (const TaskId task : state.queues.order()) {
    const auto can_run = [&](NodeId node) { return state.costs->can_run(task, node); };
    if (state.tasks.is_finished(task) || !state.may_speculate(task) || std::ranges::any_of(kept, can_run))
      continue;
    const auto node = std::ranges::find_if(spare, can_run);
    if (node == spare.end()) continue;
    kept.push_back(*node);
    spare.erase(node);
  }
}

}  // namespace

std::vector<NodeId> find_spare_nodes(const EngineState& state, Seconds now) {
  PerNode<bool> is_needed(state.costs->node_count());
  Seconds time_left = state.replan_trigger.forecast() - now;
  bool has_idle_node = false;
  for (const NodeId node : is_needed.ids()) {
    // Any idle node might yet take a task that waits for room.
    if (!state.queues.ready_on(node).empty()) return {};
    is_needed[node] = state.health.state(node) == NodeState::lost ||
                      !state.stager.fetchers_from(node).empty() || !state.nodes.is_empty(node);
    has_idle_node |= !is_needed[node];
    for (const TaskId task : state.nodes.running_on(node))
      time_left = later(time_left, state.estimator.time_left(task, node, now - state.tasks[task].started));
  }
  if (!has_idle_node || time_left < kWorthGivingBack || !follows_plan(state.options.policy) ||
      !mark_planned_nodes(state, is_needed))
    return {};
  std::vector<NodeId> spare;
  for (const NodeId node : is_needed.ids()) {
    if (!is_needed[node]) spare.push_back(node);
  }
  keep_nodes_for_second_attempts(state, spare);
  return spare;
}

}  // namespace weft::engine
