#include "weft/model/run_status.hpp"

namespace weft {

double RunStatus::progress() const {
  return planned_work_.count() > 0 ? std::min(1.0, ended_work_ / planned_work_) : 0;
}

std::string_view RunStatus::state_of(const NodeStatus& node) const {
  if (node.lost) return "lost";
  if (has_ended(state) || node.is_former) return "released";
  return node.is_set_aside ? "set_aside" : "up";
}

void RunStatus::set_tasks(PerTask<TaskStatus> pending) {
  tasks = std::move(pending);
  counts_ = {tasks.size()};
  planned_work_ = ended_work_ = Seconds{0};
  for (const TaskStatus& task : tasks) planned_work_ += task.predicted.end - task.predicted.start;
}

void RunStatus::set_state(TaskId task, TaskState next) {
  TaskStatus& status = tasks[task];
  const auto counts = [](TaskState any) { return has_ended(any) && any != TaskState::cancelled ? 1 : 0; };
  ended_work_ += (status.predicted.end - status.predicted.start) * (counts(next) - counts(status.state));
  --counts_.at(static_cast<std::size_t>(status.state));
  ++counts_.at(static_cast<std::size_t>(next));
  status.state = next;
}

void RunStatus::close(RunState final_state, std::string why) {
  state = final_state;
  reason = std::move(why);
  for (const TaskId task : tasks.ids()) {
    if (!has_ended(tasks[task].state)) set_state(task, TaskState::cancelled);
  }
}

}  // namespace weft
