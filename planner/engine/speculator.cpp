#include "planner/engine/speculator.hpp"

#include <algorithm>

#include "planner/engine/policies/node_loads.hpp"

namespace weft::engine {

Speculator::Speculator(EngineState& state, Placer& placer, ReadyTasks& ready, Throttles& throttles)
    : state_(&state), placer_(&placer), ready_(&ready), throttles_(&throttles) {
  on_grown();
}

void Speculator::on_grown() {
  is_wanted_ =
      state_->options.runs_second_attempts &&
      std::ranges::any_of(state_->workflow().steps, [](const Step& step) { return step.rules().speculates; });
}

const Speculator::SecondAttempt* Speculator::second_of(TaskId task) const {
  const auto found = seconds_.find(task);
  return found == seconds_.end() ? nullptr : &found->second;
}

void Speculator::learn(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  if (!is_wanted_ || end.result.outcome != Outcome::success || !state_->may_speculate(task)) return;
  Like& like = likes_[state_->workflow().step_of(task).name];
  ++like.count;
  like.ratios +=
      (end.end - end.start) / later(state_->costs->run_time(task, state_->queues.node_of(task)), kLaunchCost);
  tried_.erase(task);
}

/// The estimator is slow to believe that an estimate is far too short, and until then every task would lag.
Seconds Speculator::expected_time(TaskId task, NodeId node) const {
  const Seconds estimated = state_->estimator.run_time(task, node);
  const auto like = likes_.find(state_->workflow().step_of(task).name);
  if (like == likes_.end()) return estimated;
  return later(estimated, state_->costs->run_time(task, node) * like->second.ratios / like->second.count);
}

bool Speculator::lags(TaskId task, Seconds now) const {
  constexpr double kFactor = 2;
  constexpr Seconds kLeastLag{2};
  const Step& step = state_->workflow().step_of(task);
  return (likes_.contains(step.name) || step.estimate.learned != nullptr) &&
         now - state_->tasks[task].started >
             (expected_time(task, state_->queues.node_of(task)) * kFactor) + kLeastLag;
}

bool Speculator::has_room(TaskId task, NodeId node, Seconds now) {
  const JobTable& jobs = state_->jobs;
  return state_->health.state(node) == NodeState::up && state_->queues.ready_on(node).empty() &&
         state_->queues.gangs_on(node).empty() &&
         spare_room_on(*state_, node).covers(state_->retries.demand(task, node)) &&
         placer_->may_move(task, node) && (!jobs.is_elastic() || jobs.suits(*state_->costs, task, node)) &&
         placer_->fits_job(task, node, now) && placer_->ends_in_time(task, node, now) &&
         throttles_->has_room_for_second(task, node);
}

std::optional<NodeId> Speculator::best_node(TaskId task, Seconds now) {
  // A task that has lagged on this many nodes is simply long.
  constexpr std::size_t kMostNodes = 3;
  const NodeId own = state_->queues.node_of(task);
  std::vector<NodeId>& tried = tried_[task];
  if (std::ranges::count(tried, own) == 0) tried.push_back(own);
  if (tried.size() >= kMostNodes) return std::nullopt;
  std::optional<NodeId> best;
  Seconds soonest = state_->estimator.time_left(task, own, now - state_->tasks[task].started);
  for (const NodeId node : state_->costs->nodes()) {
    if (std::ranges::count(tried, node) > 0 || !has_room(task, node, now)) continue;
    const Seconds time =
        state_->stager.time_to_stage(task, node, state_->estimator.link_slowdowns(), now, std::nullopt) +
        expected_time(task, node);
    if (time >= soonest) continue;
    soonest = time;
    best = node;
  }
  return best;
}

void Speculator::start_if_due(Seconds now) {
  constexpr Seconds kBetweenLooks{0.25};
  if (!is_wanted_ || now < next_look_ || !ready_->unplaced().empty()) return;
  next_look_ = now + kBetweenLooks;
  std::vector<std::pair<Rank, TaskId>> lagging;
  for (const NodeId node : state_->costs->nodes()) {
    for (const TaskId task : state_->nodes.running_on(node)) {
      if (state_->may_speculate(task) && !seconds_.contains(task) && !state_->is_called_off(task) &&
          !state_->tasks[task].waits_for_parent() && lags(task, now))
        lagging.emplace_back(state_->queues.rank_of(task), task);
    }
  }
  std::ranges::sort(lagging);
  for (const auto& [rank, task] : lagging) try_second(task, now);
}

/// No room is kept while the inputs travel, so a task that becomes ready meanwhile goes first.
void Speculator::try_second(TaskId task, Seconds now) {
  const std::optional<NodeId> node = best_node(task, now);
  if (!node) return;
  const ReplicaTable::State inputs = state_->stager.bring_inputs(task, *node);
  if (inputs == ReplicaTable::State::coming) return;
  tried_[task].push_back(*node);
  if (inputs == ReplicaTable::State::here) start(task, *node, now);
}

void Speculator::start(TaskId task, NodeId node, Seconds now) {
  const Attempt attempt = state_->tasks.number_second_attempt(task);
  seconds_[task] = {attempt, node, now};
  state_->nodes.acquire_for_second(task, node);
  throttles_->on_second_started(task, node);
  state_->commands.emplace_back(StartAttempt{.attempt = attempt,
                                             .node = node,
                                             .memory = state_->retries.demand(task, node).memory,
                                             .timeout = state_->retries.timeout(task),
                                             .is_second = true});
}

void Speculator::stop_if_due(Seconds now) {
  for (const auto& [task, second] : seconds_) {
    if (state_->is_called_off(task) || now >= state_->deadline_on(second.node)) stop(task);
  }
}

void Speculator::stop(TaskId task) {
  SecondAttempt& second = seconds_.at(task);
  if (!second.has_succeeded && !std::exchange(second.is_stopped, true))
    state_->commands.emplace_back(StopAttempt{second.attempt, second.node});
}

void Speculator::on_succeeded(TaskId task) {
  seconds_.at(task).has_succeeded = true;
  state_->stop_attempt(task);
}

void Speculator::discard(TaskId task, Seconds now) {
  const SecondAttempt second = seconds_.extract(task).mapped();
  state_->spending.pay(
      state_->spending.price_of(state_->node(second.node), state_->costs->needs(task), now - second.started));
  state_->nodes.release_for_second(task, second.node);
  throttles_->on_second_over(task, false);
}

void Speculator::replace_first(const AttemptEnd& first) {
  const TaskId task = first.attempt.task;
  if (state_->is_called_off(task)) stop(task);
  const SecondAttempt second = seconds_.extract(task).mapped();
  state_->spending.pay(state_->price_of(task, first.end - first.start));
  state_->nodes.release(task);
  state_->nodes.release_for_second(task, second.node);
  state_->queues.set_slot(task,
                          {second.node, second.started, second.started + expected_time(task, second.node)});
  state_->nodes.acquire(task);
  state_->tasks.replace_attempt(second.attempt, second.started);
  throttles_->on_second_over(task, true);
  state_->replan_trigger.on_task_moved();
}

}  // namespace weft::engine
