#include <algorithm>

#include "planner/engine/engine.hpp"

namespace weft {

/// Whether the node should keep its room for a task whose turn comes first, but which is not ready.
bool Engine::is_reserved_against(TaskId task, NodeId node, Seconds now) {
  // Off plan, a wait must be this short beside the task that would be in the way.
  constexpr double kWorthWaiting = 0.15;
  if (is_kept_for_gang(task, node, now)) return true;
  // What it would wait for may never start.
  if (options_.policy == Policy::fifo || deferred_) return false;
  // A plan has it wait for all its parents.
  if (rules_of(task).may_start_without()) return false;
  const auto awaited = queues_.first_awaited_on(node);
  if (!awaited || queues_.rank_of(*awaited) > queues_.rank_of(task)) return false;
  // With branches, the task that it would wait for may in turn be waiting for this one.
  if (options_.policy == Policy::fixed) return workflow().graph.is_plain();

  const Seconds due = queues_.slot(*awaited).start;
  if (now > due + replan_trigger_.slack(now) || estimator_.is_unknown(*awaited)) return false;
  if (!replan_trigger_.is_off_plan()) return true;
  Resources both = costs_->needs(task);
  both += costs_->needs(*awaited);
  return !nodes_[node].free.covers(both) &&
         std::chrono::abs(due - now) < estimator_.run_time(task, node) * kWorthWaiting;
}

int Engine::lanes_for_holding(TaskId task, NodeId node) const {
  constexpr Seconds kLongestQueue{0.02};
  constexpr int kMostPerLane = 32;
  const NodeProgress& progress = nodes_[node];
  if (!options_.nodes_hold_tasks || !progress.may_hold) return 0;
  if (costs_->needs(task).gpus > 0 || costs_->partner_count(task) > 0 || !queues_.partnered_on(node).empty())
    return 0;
  const int lanes = count_fitting(costs_->needs(task), costs_->platform().nodes[node].capacity);
  // The rest of the node may be part of a task that spans several.
  if (std::ssize(progress.running) < lanes) return 0;
  const int depth = static_cast<int>(progress.running.size()) / lanes;
  const auto is_brief_and_alike = [&](TaskId other) {
    return costs_->need_of(other) == costs_->need_of(task) && costs_->partner_count(other) == 0 &&
           !retries_.has_any(other) && workflow().step_of(other).unusual_rules == nullptr &&
           workflow().tasks[other].role == Role::work && !tasks_[other].result_is_valid &&
           estimator_.run_time(other, node) * depth <= kLongestQueue;
  };
  if (depth > kMostPerLane || !is_brief_and_alike(task)) return 0;
  // Those that it already holds were checked in their turn.
  const std::size_t unchecked = progress.free.covers({.cores = 0}) ? progress.running.size() : 1;
  return std::ranges::all_of(std::span(progress.running).last(unchecked), is_brief_and_alike) ? lanes : 0;
}

bool Engine::clear_to_start(TaskId task, Seconds now) {
  if (tasks_[task].result_is_valid && are_outputs_in_use(task)) {
    pause(task, now + replan_trigger_.slack(now));
  } else if (!ends_in_time(task, queues_.node_of(task), now)) {
    move_or_defer(task, now);
  } else if (Throttle* const throttle = full_throttle_for(task)) {
    throttle->waiting.emplace(queues_.rank_of(task), task);
    set_aside(task);
  } else {
    return true;
  }
  return false;
}

void Engine::start(TaskId task, int lanes, Seconds now) {
  const NodeId node = queues_.node_of(task);
  const Resources demand = retries_.demand(task, node);
  const std::span<const NodeId> partners = queues_.partners_of(task);
  if (std::exchange(tasks_[task].result_is_valid, false)) stager_.remove_outputs(task);
  if (node_with_loop_state(task).value_or(node) != node) iterations_.erase(task);
  queues_.set_stage(task, Stage::unqueued);
  nodes_[node].free -= demand;
  nodes_[node].running.push_back(task);
  for (const NodeId partner : partners) {
    nodes_[partner].free -= retries_.demand(task, partner);
    mark_dirty(partner);
  }
  stir_gangs_on(node);
  tasks_[task].state = TaskState::running;
  tasks_[task].started = now;
  update_throttle(task);
  enter_around(task);
  commands_.emplace_back(StartAttempt{{task, ++tasks_[task].attempts},
                                      node,
                                      lanes,
                                      stager_.take_undelivered(task),
                                      demand.memory,
                                      retries_.timeout(task),
                                      {partners.begin(), partners.end()},
                                      iterations_done(task) + 1});
}

void Engine::dispatch(NodeId node, Seconds now) {
  while (!queues_.ready_on(node).empty() && health_.state(node) != NodeState::lost) {
    const TaskId task = queues_.order()[*queues_.ready_on(node).begin()];
    const bool fits = nodes_[node].free.covers(retries_.demand(task, node));
    const int lanes = fits ? 0 : lanes_for_holding(task, node);
    // Letting smaller tasks pass could starve a wide one.
    if ((!fits && lanes == 0) || is_reserved_against(task, node, now) || !are_partners_free(task, now))
      return;
    if (clear_to_start(task, now)) start(task, lanes, now);
  }
}

void Engine::dispatch_stirred(Seconds now) {
  // A start may stir more.
  for (std::size_t next = 0; next < dirty_.size();) {
    const NodeId node = dirty_[next++];
    nodes_[node].is_dirty = false;
    dispatch(node, now);
    if (options_.policy != Policy::fixed) note_idleness(node, now);
  }
  dirty_.clear();
}

}  // namespace weft
