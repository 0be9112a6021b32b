#include "runtime/coordinator/task_requests.hpp"

#include <fmt/format.h>

#include "base/suggest.hpp"
#include "planner/engine/retry_request.hpp"
#include "runtime/journal/task_records.hpp"
#include "runtime/results/selection.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

std::vector<TaskId> TaskRequests::tasks_named(const std::string& name) const {
  const Workflow& workflow = run_->costs().workflow();
  std::vector<TaskId> found;
  std::vector<std::string_view> known;
  for (const TaskId id : workflow.tasks.ids()) {
    const Task& task = workflow.tasks[id];
    if (task.name == name && task.role == Role::work) return {id};
    if (names_task(name, task.name)) found.push_back(id);
    known.emplace_back(task.name);
  }
  if (found.empty())
    throw InputError(
        fmt::format("'{}' names no task that this run has to do{}", name, suggestion(name, known)));
  return found;
}

std::string TaskRequests::list_of(const std::vector<TaskId>& tasks) const {
  const std::string& first = run_->status_of(tasks.front()).name;
  return tasks.size() == 1 ? first : fmt::format("{} and {} more", first, tasks.size() - 1);
}

std::string TaskRequests::cancel(const std::string& name) {
  std::vector<TaskId> tasks = tasks_named(name);
  std::erase_if(tasks, [&](TaskId task) { return run_->engine.state().tasks.is_finished(task); });
  if (tasks.empty()) throw InputError(fmt::format("{} has already ended", name));
  for (const TaskId task : tasks) run_->engine.cancel(task);
  cancelled_.insert(cancelled_.end(), tasks.begin(), tasks.end());
  return fmt::format("cancelled {}", list_of(tasks));
}

std::string TaskRequests::cancellation() const {
  std::vector<TaskId> tasks = cancelled_;
  std::erase_if(tasks, [&](TaskId task) { return run_->status_of(task).state != TaskState::cancelled; });
  return tasks.empty() ? "" : "its owner cancelled " + list_of(tasks);
}

std::string TaskRequests::retry(const std::string& name) {
  const engine::EngineState& state = run_->engine.state();
  std::vector<TaskId> ended = tasks_named(name);
  const TaskState first = state.tasks[ended.front()].state;
  std::erase_if(ended, [&](TaskId task) {
    return state.tasks[task].state != TaskState::failed && state.tasks[task].state != TaskState::cancelled;
  });
  if (ended.empty())
    throw InputError(fmt::format("only a task that has failed or was cancelled can be retried, and {} is {}",
                                 name, to_text(first)));
  if (std::ranges::any_of(ended, [&](TaskId task) { return state.rules_of(task).capture != Capture::none; }))
    throw InputError("a driver's script has seen how its jobs ended; resume the run once it has ended");
  if (state.limits.aborted_by()) throw InputError("the run has been aborted; resume it once it has ended");
  const engine::RetryScope scope = engine::find_retry_scope(state, ended);
  if (scope.obstacle)
    throw InputError(fmt::format("{} has already gone on from that end; resume the run once it has ended",
                                 run_->status_of(*scope.obstacle).name));

  replanner_->discard();
  for (const TaskId task : scope.tasks) {
    run_->record(journal::retry_record(task, std::ranges::binary_search(ended, task)));
    run_->results.on_revived(run_->numbering.in_whole(task));
  }
  run_->record_forecast(run_->engine.retry(scope.tasks, run_->now).makespan);
  return fmt::format("retrying {}", list_of(ended));
}

}  // namespace weft
