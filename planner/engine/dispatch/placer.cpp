#include "planner/engine/dispatch/placer.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

namespace weft::engine {

bool Placer::is_unsuited(TaskId task, NodeId node) const {
  return state_->jobs.is_elastic() && !state_->jobs.suits(*state_->costs, task, node);
}

bool Placer::is_out_of_reach(TaskId task, NodeId node) const {
  return is_unsuited(task, node) ||
         (state_->jobs.job_on(node) == nullptr && state_->health.state(node) == NodeState::lost);
}

Placer::NodePenalty Placer::penalty_of(TaskId task, NodeId node) const {
  const Bytes room = state_->node(node).capacity.memory;
  // A retry should not wait in Slurm's queue merely to get another node.
  const JobTable::Job* const job = state_->jobs.job_on(node);
  const bool must_queue = job != nullptr && !job->is_up() && state_->retries.has_any(task);
  return {.is_lost = is_out_of_reach(task, node),
          .is_quarantined = state_->health.state(node) == NodeState::quarantined,
          .missing_memory = std::max(state_->retries.memory(task), room).count - room.count,
          .is_excluded = state_->spending.excludes(node),
          .failures_of_task = must_queue ? 1 : state_->retries.failures_on(task, node)};
}

bool Placer::may_move(TaskId task, NodeId node) const {
  if (const auto own = state_->loops.node_with_state(task)) return node == own;
  return state_->costs->can_run(task, node) &&
         penalty_of(task, node) <= penalty_of(task, state_->queues.node_of(task));
}

bool Placer::is_worth_going_back(TaskId task, NodeId node, Seconds wait) const {
  constexpr Seconds kAcceptableWait{10};
  constexpr double kAcceptableRunTimes = 4;
  return state_->retries.failures_on(task, node) > 0 && state_->health.failures_in_a_row(node) <= 1 &&
         state_->node(node).capacity.memory >= state_->retries.memory(task) &&
         wait > kAcceptableWait + (state_->estimator.run_time(task, node) * kAcceptableRunTimes);
}

bool Placer::could_run_elsewhere(TaskId task) const {
  for (const NodeId node : state_->costs->nodes()) {
    if (node != state_->queues.node_of(task) && state_->costs->can_run(task, node)) return true;
  }
  return false;
}

bool Placer::fits_shape_of_job(TaskId task, NodeId node) const {
  if (is_unsuited(task, node)) return false;
  const JobTable::Job* const job = state_->jobs.job_on(node);
  if (job == nullptr) return true;
  const Resources demand = state_->retries.demand(task, node);
  return job->state == JobTable::State::running && job->each.covers(demand) &&
         state_->jobs.kind_of(*job).may_mix(job->each, demand);
}

bool Placer::fits_job(TaskId task, NodeId node, Seconds now) const {
  if (!fits_shape_of_job(task, node)) return false;
  const JobTable::Job* const job = state_->jobs.job_on(node);
  if (job == nullptr) return true;
  const Step& step = state_->workflow().step_of(task);
  const Checkpoint& checkpoint = state_->limits.checkpoint_of(step);
  if (checkpoint.is_set() && now >= job->start + checkpoint.time_to_save_within(job->length)) return false;
  // In another job, a loop with node-local outputs would start over.
  if (state_->jobs.is_best_chance(task, node) || state_->loops.node_with_state(task) == node)
    return now < job->deadline();
  const double pieces = state_->workflow().has_local_output(task) ? 1 : step.estimate.scenario().iterations;
  const Seconds expected =
      later(state_->estimator.run_time(task, node) / pieces, state_->jobs.least_time(task));
  return now + state_->jobs.kind_of(*job).time_to_start(expected, checkpoint.is_set()) <= job->deadline();
}

bool Placer::ends_in_time(TaskId task, NodeId node, Seconds now) const {
  Seconds deadline = state_->limits.deadline();
  if (deadline == kNever || state_->workflow().tasks[task].role != Role::work) return true;
  const Checkpoint& checkpoint = state_->limits.checkpoint_of(state_->workflow().step_of(task));
  if (checkpoint.is_set()) {
    const Seconds worth_starting_for = sooner(checkpoint.grace, deadline / 4);
    deadline = state_->limits.time_to_save(checkpoint);
    if (now + worth_starting_for < deadline) return true;
  }
  // A guess is no reason to hold a task back.
  if (state_->estimator.is_unknown(task)) return !checkpoint.is_set();
  const double iterations = state_->workflow().step_of(task).estimate.scenario().iterations;
  const auto is_quick_enough = [&](NodeId any) {
    return now + (state_->estimator.run_time(task, any) / iterations) <= deadline;
  };
  return is_quick_enough(node) && std::ranges::all_of(state_->queues.partners_of(task), is_quick_enough);
}

Seconds Placer::busy_time(TaskId task, NodeId node) const {
  return state_->estimator.run_time(task, node) * state_->costs->needs(task).cores /
         state_->node(node).capacity.cores;
}

void Placer::reassign(TaskId task, PerNode<Seconds>& loads, Seconds now) {
  const auto cost_on = [&](NodeId node) {
    return std::pair(penalty_of(task, node), state_->jobs.time_until_up(node, now) + loads[node] +
                                                 state_->estimator.run_time(task, node));
  };
  const NodeId own = state_->queues.node_of(task);
  NodeId best = own;
  auto least = cost_on(best);
  for (const NodeId node : state_->costs->nodes()) {
    if (!state_->costs->can_run(task, node) || is_unsuited(task, node) || state_->loops.node_with_state(task))
      continue;
    if (const auto cost = cost_on(node); cost < least) std::tie(best, least) = std::pair(node, cost);
  }
  if (best != own) state_->replan_trigger.on_task_moved();
  state_->queues.set_slot(task, {best, now + loads[best], now + least.second});
  loads[best] += busy_time(task, best);
}

void Placer::reassign(TaskId task, Seconds now) {
  const Costs& costs = *state_->costs;
  // To estimate a node's load cheaply, this assumes that its tasks are as long as this one.
  PerNode<Seconds> loads(costs.node_count());
  for (const NodeId node : costs.nodes()) {
    const int lacking =
        state_->queues.promised_on(node).cores + costs.needs(task).cores - state_->nodes.free_on(node).cores;
    if (costs.can_run(task, node) && lacking > 0) loads[node] = busy_time(task, node) * lacking;
  }
  reassign(task, loads, now);
}

void Placer::reassign_all(const std::vector<TaskId>& unfinished, Seconds now) {
  PerNode<Seconds> loads(state_->costs->node_count());
  std::vector<TaskId> misplaced;
  for (const TaskId task : unfinished) {
    const NodeId node = state_->queues.node_of(task);
    if (state_->tasks.is_pending(task) && penalty_of(task, node) != NodePenalty{}) {
      misplaced.push_back(task);
    } else {
      loads[node] += busy_time(task, node);
    }
  }
  stranded_.clear();
  for (const TaskId task : misplaced) {
    reassign(task, loads, now);
    if (is_out_of_reach(task, state_->queues.node_of(task))) stranded_.push_back(task);
  }
  for (const TaskId task : unfinished) {
    if (state_->costs->partner_count(task) > 0 && state_->tasks.is_pending(task) && !choose_extra_nodes(task))
      stranded_.push_back(task);
  }
}

bool Placer::choose_extra_nodes(TaskId task) {
  const Costs& costs = *state_->costs;
  const std::span<const NodeId> planned = state_->queues.partners_of(task);
  // Of nodes with equal penalties, the planned ones come first, and then the fastest.
  std::vector<std::tuple<NodePenalty, bool, Seconds, NodeId>> choices;
  // srun cannot span two jobs.
  const JobTable::Job* const job = state_->jobs.job_on(state_->queues.node_of(task));
  for (const NodeId node : costs.nodes()) {
    if (node == state_->queues.node_of(task) || !costs.can_run(task, node) ||
        state_->jobs.job_on(node) != job || (job == nullptr && state_->health.state(node) == NodeState::lost))
      continue;
    choices.emplace_back(penalty_of(task, node), std::ranges::count(planned, node) == 0,
                         state_->estimator.run_time(task, node), node);
  }
  std::ranges::sort(choices);
  const bool are_enough = std::ssize(choices) >= costs.partner_count(task);
  choices.resize(are_enough ? costs.partner_count(task) : 0);
  state_->nodes.mark_partners_dirty(task);
  const auto chosen = std::views::elements<3>(choices);
  state_->queues.set_partners(task, {chosen.begin(), chosen.end()});
  return are_enough;
}

std::optional<TaskId> Placer::stranded_task() const {
  const auto task =
      std::ranges::find_if(stranded_, [&](TaskId any) { return state_->tasks.is_pending(any); });
  return task == stranded_.end() ? std::nullopt : std::optional(*task);
}

}  // namespace weft::engine
