#include "planner/engine/dispatch/throttles.hpp"

#include <algorithm>

namespace weft::engine {

Throttles::Throttle* Throttles::throttle_of(TaskId task) {
  const Rules& rules = state_->rules_of(task);
  if (!rules.most_at_once || state_->workflow().tasks[task].role == Role::sweep) return nullptr;
  return &throttles_[rules.category];
}

bool Throttles::awaits_entry(TaskId end_task) const {
  const Workflow& workflow = state_->workflow();
  return workflow.parent_results_before.contains(end_task) &&
         workflow.tasks[end_task].role == Role::subworkflow_end && workflow.rules_of(end_task).most_at_once &&
         workflow.parent_results_before[end_task].input.has_any(EndState::succeeded) &&
         !entered_.contains(end_task);
}

std::vector<TaskId> Throttles::unentered_around(TaskId task) const {
  if (state_->workflow().parent_results_before.empty()) return {};
  const Graph& graph = state_->graph();
  std::vector<TaskId> end_tasks;
  for (auto end = graph.enclosing_end(task); end; end = graph.enclosing_end(*end)) {
    if (awaits_entry(*end) && state_->tasks.is_pending(*end)) end_tasks.push_back(*end);
  }
  return end_tasks;
}

bool Throttles::hold_if_full(TaskId task) {
  const auto hold_for = [&](TaskId entering) {
    Throttle* const throttle = throttle_of(entering);
    if (throttle == nullptr || counted_.contains(entering) ||
        throttle->running < state_->rules_of(entering).most_at_once)
      return false;
    throttle->waiting.emplace(state_->queues.rank_of(task), task);
    ready_->hold(task, Hold::throttle);
    return true;
  };
  if (std::ranges::any_of(unentered_around(task), hold_for) || hold_for(task)) {
    pools_.pass_turn(task);
    return true;
  }
  if (!pools_.hold_if_short(task)) return false;
  // The task may have been woken for a place in its category, which it now leaves to the next.
  if (Throttle* const throttle = throttle_of(task)) wake_one(*throttle);
  return true;
}

void Throttles::on_started(TaskId task) {
  update(task);
  for (const TaskId end_task : unentered_around(task)) {
    entered_.insert(end_task);
    update(end_task);
    // The sub-workflow's other tasks may be among those that wait.
    for (const auto& [rank, waiter] : std::exchange(throttle_of(end_task)->waiting, {}))
      ready_->lift_hold(waiter, Hold::throttle);
  }
}

void Throttles::update(TaskId task) {
  pools_.update(task);
  Throttle* const throttle = throttle_of(task);
  if (throttle == nullptr) return;
  const bool is_open_subworkflow =
      state_->workflow().tasks[task].role == Role::subworkflow_end && state_->tasks.is_pending(task) &&
      state_->dependencies.parent_results(task).input.has_any(EndState::succeeded) && !awaits_entry(task);
  if (is_open_subworkflow || state_->tasks.is_running(task)) {
    if (counted_.insert(task).second) ++throttle->running;
  } else if (counted_.erase(task) > 0) {
    --throttle->running;
    wake_one(*throttle);
  }
}

bool Throttles::has_room_for_second(TaskId task, NodeId node) {
  const Throttle* const throttle = throttle_of(task);
  return (throttle == nullptr ||
          (throttle->waiting.empty() && throttle->running < state_->rules_of(task).most_at_once)) &&
         pools_.has_room_for_second(task, node);
}

void Throttles::on_second_started(TaskId task, NodeId node) {
  pools_.on_second_started(task, node);
  if (Throttle* const throttle = throttle_of(task)) ++throttle->running;
}

void Throttles::on_second_over(TaskId task, bool goes_on) {
  pools_.on_second_over(task, goes_on);
  if (Throttle* const throttle = throttle_of(task)) {
    --throttle->running;
    wake_one(*throttle);
  }
}

void Throttles::wake_one(Throttle& throttle) {
  if (!throttle.waiting.empty())
    ready_->lift_hold(throttle.waiting.extract(throttle.waiting.begin()).value().second, Hold::throttle);
}

void Throttles::forget_waiting() {
  pools_.forget_waiting();
  for (auto& [category, throttle] : throttles_) {
    for (const auto& [rank, task] : std::exchange(throttle.waiting, {}))
      state_->holds.lift(task, Hold::throttle);
  }
}

}  // namespace weft::engine
