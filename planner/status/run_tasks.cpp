#include "weft/status/run_tasks.hpp"

namespace weft {

static_assert(std::ranges::forward_range<const RunTasks>);

std::vector<TaskId> RunTasks::ids() const {
  std::vector<TaskId> ids;
  ids.reserve(all_.size());
  for (const TaskId task : all_.ids()) {
    if (!is_placeholder(task)) ids.push_back(task);
  }
  return ids;
}

void RunTasks::make_placeholder(TaskId task) {
  is_placeholder_.resize(all_.size());
  is_placeholder_[task] = true;
}

TaskId RunTasks::next_user_task(std::size_t first) const {
  while (is_placeholder(static_cast<TaskId>(first))) ++first;
  return static_cast<TaskId>(first);
}

}  // namespace weft
