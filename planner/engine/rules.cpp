#include "weft/engine/engine.hpp"

namespace weft {

Engine::Throttle* Engine::throttle_of(TaskId task) {
  if (throttles_.empty()) return nullptr;
  const Rules& rules = costs_->workflow().step_of(task).rules();
  return rules.most_at_once ? &throttles_.at(rules.category) : nullptr;
}

void Engine::leave_throttle(TaskId task) {
  Throttle* const throttle = throttle_of(task);
  if (throttle == nullptr) return;
  --throttle->running;
  if (!throttle->waiting.empty())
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
  if (std::exchange(tasks_[*last_].awaited_parents, 0) > 0) release(*last_);
}

}  // namespace weft
