#include "weft/engine/engine.hpp"

namespace weft {

Engine::Throttle* Engine::throttle_of(TaskId task) {
  const Rules& rules = rules_of(task);
  return rules.most_at_once && workflow().tasks[task].role != Role::lister ? &throttles_[rules.category]
                                                                           : nullptr;
}

void Engine::update_throttle(TaskId task) {
  TaskProgress& progress = tasks_[task];
  if (!progress.counts_in_throttle && !rules_of(task).most_at_once) return;
  const bool is_open = workflow().tasks[task].role == Role::closer && progress.state == TaskState::pending &&
                       has(gates_.heard(task).input, sign::kSucceeded);
  const bool counts = is_open || progress.state == TaskState::running;
  Throttle* const throttle = throttle_of(task);
  if (throttle == nullptr || std::exchange(progress.counts_in_throttle, counts) == counts) return;
  throttle->running += counts ? 1 : -1;
  if (!counts && !throttle->waiting.empty())
    take_up(throttle->waiting.extract(throttle->waiting.begin()).value().second);
}

void Engine::reopen_throttles() {
  for (auto& [category, throttle] : throttles_) {
    for (const auto& [turn, task] : std::exchange(throttle.waiting, {})) tasks_[task].is_paused = false;
  }
}

void Engine::stop_running() {
  for (const NodeId node : nodes_.ids()) {
    for (const Attempt attempt : running_on(node)) commands_.emplace_back(StopAttempt{attempt, node});
  }
}

void Engine::abort(TaskId cause) {
  aborted_by_ = cause;
  unplaced_.clear();
  for (const TaskId task : costs_->tasks()) {
    if (tasks_[task].state == TaskState::pending && task != last_) settle(task, TaskState::cancelled);
  }
  stop_running();
}

void Engine::release_last_if_due() {
  if (!last_ || unsettled_ != 1 || tasks_[*last_].state != TaskState::pending) return;
  if (!std::exchange(tasks_[*last_].is_admitted, true)) release(*last_);
}

}  // namespace weft
