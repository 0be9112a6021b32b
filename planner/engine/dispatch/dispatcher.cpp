#include "planner/engine/dispatch/dispatcher.hpp"

#include <algorithm>

namespace weft::engine {

void Dispatcher::serve_dirty_nodes(Seconds now) {
  state_->nodes.drain_dirty([&](NodeId node) {
    serve(node, now);
    policy_->on_node_served(node, now);
  });
}

void Dispatcher::serve(NodeId node, Seconds now) {
  const RunQueues& queues = state_->queues;
  while (!queues.ready_on(node).empty() && state_->health.state(node) != NodeState::lost) {
    const TaskId task = queues.order()[*queues.ready_on(node).begin()];
    if (!placer_->fits_job(task, node, now)) {
      if (placer_->fits_shape_of_job(task, node)) state_->jobs.on_too_short(task, node);
      state_->replan_trigger.on_disruption(state_->workflow().tasks[task].name + " needs another job");
      ready_->hold(task, Hold::job);
      continue;
    }
    const bool fits = state_->nodes.free_on(node).covers(state_->retries.demand(task, node));
    const int lanes = fits ? 0 : lanes_for_holding(task, node);
    // Letting smaller tasks pass could starve a wide one.
    if ((!fits && lanes == 0) || policy_->is_reserved_against(task, node, now) ||
        !are_partners_free(task, now))
      return;
    if (clear_to_start(task, now)) start(task, lanes, now);
  }
}

int Dispatcher::lanes_for_holding(TaskId task, NodeId node) const {
  constexpr Seconds kLongestQueue{0.02};
  constexpr int kMostPerLane = 32;
  const Costs& costs = *state_->costs;
  if (!state_->options.nodes_hold_tasks || !state_->nodes.may_hold_tasks(node)) return 0;
  if (costs.needs(task).gpus > 0 || costs.partner_count(task) > 0 || !state_->queues.gangs_on(node).empty())
    return 0;
  const std::vector<TaskId>& running = state_->nodes.running_on(node);
  const int lanes = count_fitting(costs.needs(task), state_->nodes.capacity_of(node));
  // The rest of the node may be taken by a task that spans several.
  if (std::ssize(running) < lanes) return 0;
  const int depth = static_cast<int>(running.size()) / lanes;
  const auto is_short_and_alike = [&](TaskId other) {
    return costs.need_of(other) == costs.need_of(task) && costs.partner_count(other) == 0 &&
           !state_->retries.has_any(other) && state_->workflow().step_of(other).unusual_rules == nullptr &&
           state_->workflow().tasks[other].role == Role::work && !state_->tasks[other].result_is_valid &&
           state_->estimator.run_time(other, node) * depth <= kLongestQueue;
  };
  if (depth > kMostPerLane || !is_short_and_alike(task)) return 0;
  // If it holds tasks already, the earlier ones were checked when the last of those was added.
  const std::size_t unchecked = state_->nodes.free_on(node).covers({.cores = 0}) ? running.size() : 1;
  return std::ranges::all_of(std::span(running).last(unchecked), is_short_and_alike) ? lanes : 0;
}

bool Dispatcher::are_partners_free(TaskId task, Seconds now) {
  const auto is_free = [&](NodeId node) {
    const std::set<Rank>& ready = state_->queues.ready_on(node);
    return state_->health.state(node) != NodeState::lost &&
           state_->nodes.free_on(node).covers(state_->retries.demand(task, node)) &&
           (ready.empty() || *ready.begin() > state_->queues.rank_of(task)) &&
           !policy_->is_reserved_against(task, node, now);
  };
  const std::span<const NodeId> partners = state_->queues.partners_of(task);
  return std::ssize(partners) == state_->costs->partner_count(task) && std::ranges::all_of(partners, is_free);
}

bool Dispatcher::are_outputs_in_use(TaskId task) const {
  const Graph& graph = state_->graph();
  const auto is_running = [&](Arc arc) { return state_->tasks.is_running(arc.child); };
  const auto is_being_read = [&](Arc arc) {
    if (graph.edge(arc).all.files == 0) return false;
    return graph.is_join(arc.child) ? std::ranges::any_of(graph.children(arc.child), is_running)
                                    : is_running(arc);
  };
  return state_->stager.is_sending(state_->workflow().tasks[task].outputs) ||
         std::ranges::any_of(graph.children(task), is_being_read);
}

bool Dispatcher::clear_to_start(TaskId task, Seconds now) {
  if ((state_->tasks[task].result_is_valid && are_outputs_in_use(task)) ||
      state_->stager.is_sending_namesake(state_->workflow().tasks[task].outputs)) {
    ready_->hold(task, Hold::outputs_in_use, now + state_->replan_trigger.slack(now));
    return false;
  }
  if (!placer_->ends_in_time(task, state_->queues.node_of(task), now)) {
    move_or_defer(task, now);
    return false;
  }
  return !throttles_->hold_if_full(task);
}

void Dispatcher::move_or_defer(TaskId task, Seconds now) {
  const RuntimeEstimator& estimator = state_->estimator;
  NodeId fastest = state_->queues.node_of(task);
  for (const NodeId node : state_->costs->nodes()) {
    if (placer_->may_move(task, node) && placer_->fits_job(task, node, now) &&
        estimator.run_time(task, node) < estimator.run_time(task, fastest))
      fastest = node;
  }
  if (policy_->moves_tasks() && placer_->ends_in_time(task, fastest, now)) {
    state_->replan_trigger.on_task_moved();
    return ready_->move(task, {fastest, now, now + estimator.run_time(task, fastest)});
  }
  state_->limits.set_deferred_task(task);
  ready_->hold(task, Hold::deadline);
  // Other nodes may have been keeping room for tasks that will now never start.
  state_->nodes.mark_all_dirty();
}

void Dispatcher::start(TaskId task, int lanes, Seconds now) {
  const NodeId node = state_->queues.node_of(task);
  const std::span<const NodeId> partners = state_->queues.partners_of(task);
  // No reader may get files from two different attempts.
  if (state_->tasks[task].result_is_valid) state_->stager.remove_outputs(task);
  if (state_->loops.node_with_state(task).value_or(node) != node) state_->loops.reset(task);
  state_->queues.set_stage(task, Stage::unqueued);
  state_->nodes.acquire(task);
  state_->jobs.on_task_started(node);
  const Attempt attempt = state_->tasks.start(task, now);
  throttles_->on_started(task);
  state_->commands.emplace_back(StartAttempt{.attempt = attempt,
                                             .node = node,
                                             .lanes = lanes,
                                             .undelivered = state_->stager.take_undelivered(task),
                                             .memory = state_->retries.demand(task, node).memory,
                                             .timeout = state_->retries.timeout(task),
                                             .partners = {partners.begin(), partners.end()},
                                             .iteration = state_->loops.iterations_done(task) + 1});
}

}  // namespace weft::engine
