#include "planner/engine/engine.hpp"

namespace weft {

Engine::Throttle* Engine::throttle_of(TaskId task) {
  const Rules& rules = rules_of(task);
  return rules.most_at_once && workflow().tasks[task].role != Role::sweep ? &throttles_[rules.category]
                                                                          : nullptr;
}

void Engine::update_throttle(TaskId task) {
  TaskProgress& progress = tasks_[task];
  if (!progress.counts_in_throttle && !rules_of(task).most_at_once) return;
  const bool is_open =
      workflow().tasks[task].role == Role::subworkflow_end && progress.state == TaskState::pending &&
      dependencies_.parent_results(task).input.has_any(EndState::succeeded) && !awaits_entry(task);
  const bool counts = is_open || progress.state == TaskState::running;
  Throttle* const throttle = throttle_of(task);
  if (throttle == nullptr || std::exchange(progress.counts_in_throttle, counts) == counts) return;
  throttle->running += counts ? 1 : -1;
  if (!counts && !throttle->waiting.empty())
    take_up(throttle->waiting.extract(throttle->waiting.begin()).value().second);
}

bool Engine::awaits_entry(TaskId task) const {
  return workflow().parent_results_before.contains(task) &&
         workflow().tasks[task].role == Role::subworkflow_end && rules_of(task).most_at_once &&
         workflow().parent_results_before[task].input.has_any(EndState::succeeded) &&
         !tasks_[task].is_entered;
}

std::vector<TaskId> Engine::unentered_around(TaskId task) const {
  const Graph& graph = workflow().graph;
  std::vector<TaskId> closers;
  while (!workflow().parent_results_before.empty()) {
    const std::span<const Arc> children = graph.children(task);
    const auto end_task = std::ranges::find_if(
        children, [&](Arc arc) { return graph.edge_kinds(graph.edge(arc)).has_any(EdgeKind::part); });
    if (end_task == children.end()) break;
    task = end_task->child;
    if (awaits_entry(task) && tasks_[task].state == TaskState::pending) closers.push_back(task);
  }
  return closers;
}

Engine::Throttle* Engine::full_throttle_for(TaskId task) {
  std::vector<TaskId> entering = unentered_around(task);
  if (!tasks_[task].counts_in_throttle) entering.push_back(task);
  for (const TaskId other : entering) {
    Throttle* const throttle = throttle_of(other);
    if (throttle != nullptr && throttle->running >= rules_of(other).most_at_once) return throttle;
  }
  return nullptr;
}

void Engine::enter_around(TaskId task) {
  for (const TaskId end_task : unentered_around(task)) {
    tasks_[end_task].is_entered = true;
    update_throttle(end_task);
    // Its other tasks may be among them.
    for (const auto& [rank, waiter] : std::exchange(throttle_of(end_task)->waiting, {})) take_up(waiter);
  }
}

void Engine::reopen_throttles() {
  for (auto& [category, throttle] : throttles_) {
    for (const auto& [rank, task] : std::exchange(throttle.waiting, {})) tasks_[task].is_paused = false;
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
    if (tasks_[task].state == TaskState::pending && task != last_) finish(task, TaskState::cancelled);
  }
  stop_running();
}

void Engine::release_last_if_due() {
  if (!last_ || unfinished_ != 1 || tasks_[*last_].state != TaskState::pending) return;
  if (!std::exchange(tasks_[*last_].is_admitted, true)) release(*last_);
}

}  // namespace weft
