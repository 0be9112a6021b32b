#include "planner/engine/engine.hpp"

namespace weft {
namespace {

/// Finished members of a sweep tell how large the others' outputs will be.
void guess_growths(ReplanInput& input, const Workflow& workflow, const std::vector<TaskId>& succeeded) {
  struct Mean {
    double total = 0;
    double count = 0;
  };
  IdVector<StepId, Mean> means(workflow.steps.size());
  for (const TaskId task : succeeded) {
    means[workflow.tasks[task].step].total += input.tasks[task].growth_per_file;
    ++means[workflow.tasks[task].step].count;
  }
  for (const TaskId task : input.order) {
    const Mean& mean = means[workflow.tasks[task].step];
    if (mean.count > 0) input.tasks[task].growth_per_file = mean.total / mean.count;
  }
}

}  // namespace

/// Held tasks are brief and have no room yet, so they count as ended.
void Engine::describe_running(ReplanInput& input) const {
  for (const NodeId node : nodes_.ids()) {
    Resources room = costs_->platform().nodes[node].capacity;
    for (const TaskId task : nodes_[node].running) {
      if (!room.covers(costs_->needs(task))) break;
      room -= costs_->needs(task);
      input.tasks[task].phase = ReplanInput::Phase::running;
      input.account.spent += price_of(task, input.now - tasks_[task].started);
      if (const std::span<const NodeId> partners = queues_.partners_of(task); !partners.empty())
        input.partners[task] = {partners.begin(), partners.end()};
      input.tasks[task].wait =
          later(estimator_.time_left(task, node, input.now - tasks_[task].started), kLaunchCost);
    }
  }
}

std::optional<ReplanInput> Engine::replan_input_if_due(Seconds now) {
  if (stopping_ || is_past_deadline_ || finished() || needs_recovery_) return std::nullopt;
  auto reason = replan_trigger_.take_reason(now, unfinished_);
  if (!reason) return std::nullopt;
  has_recovered_ = false;
  return replan_input_at(now, std::move(*reason));
}

ReplanInput Engine::replan_input_at(Seconds now, std::string reason) const {
  ReplanInput input{.costs = costs_,
                    .now = now,
                    .reason = std::move(reason),
                    .corrections = estimator_.corrections(),
                    .caution = estimator_.caution(),
                    .keeps_layout = options_.policy != Policy::adaptive,
                    .plan_cost = cost_tracker_.plan_cost(),
                    .account = cost_tracker_.account(now)};
  for (const NodeId node : nodes_.ids()) {
    if (health_.state(node) != NodeState::up) input.corrections.node_slowdowns[node] = Corrections::kOutOfUse;
  }
  std::vector<TaskId> succeeded;
  input.tasks.reserve(costs_->task_count());
  for (const TaskId task : costs_->tasks()) {
    ReplanInput::OfTask known{.node = queues_.node_of(task),
                              .growth_per_file = stager_.growth_per_file(task)};
    if (tasks_[task].state == TaskState::succeeded) succeeded.push_back(task);
    known.has_set_up = tasks_[task].attempts > 0 && tasks_[task].state != TaskState::pending;
    if (tasks_[task].state == TaskState::pending) {
      known.phase = ReplanInput::Phase::unstarted;
      known.wait = stager_.time_to_stage(task, known.node, estimator_.link_slowdowns(), now, std::nullopt);
    }
    input.tasks.add(known);
  }
  describe_running(input);
  std::ranges::copy_if(queues_.order(), std::back_inserter(input.order),
                       [&](TaskId task) { return !has_ended(tasks_[task].state); });
  guess_growths(input, costs_->workflow(), succeeded);
  return input;
}

/// Tasks that have started since the situation was taken stay where they are.
std::size_t Engine::adopt(const ReplanResult& replanned) {
  cost_tracker_.exclude(replanned.excluded);
  std::size_t moved = 0;
  std::vector<TaskId> released;
  for (const TaskId task : replanned.order) {
    const Slot& slot = replanned.schedule[task];
    if (tasks_[task].state == TaskState::running && slot.node == queues_.node_of(task))
      queues_.set_slot(task, {slot.node, tasks_[task].started, slot.end});
    if (tasks_[task].state != TaskState::pending) continue;
    if (queues_.stage(task) != Stage::waiting) {
      queues_.set_stage(task, Stage::unplaced);
      released.push_back(task);
    }
    if (!may_move(task, slot.node)) continue;
    moved += slot.node == queues_.node_of(task) ? 0 : 1;
    queues_.set_slot(task, slot);
    if (costs_->partner_count(task) > 0) queues_.set_partners(task, replanned.schedule.partners.at(task));
  }
  reopen_throttles();
  queues_.set_order(replanned.order);
  stager_.place_all_again();
  for (const TaskId task : released) queue(task);
  for (const NodeId node : nodes_.ids()) mark_dirty(node);
  return moved;
}

std::optional<Replan> Engine::on_replanned(const ReplanResult& replanned, Seconds now) {
  if (has_recovered_ || needs_recovery_) {
    replan_trigger_.on_replan_outdated(replanned.reason);
    return std::nullopt;
  }
  const bool adopts = options_.policy == Policy::adaptive && !stopping_;
  const auto replan = replan_trigger_.on_replanned(
      {now, replanned.reason, adopts ? adopt(replanned) : 0, replanned.makespan});
  return adopts ? replan : std::nullopt;
}

}  // namespace weft
