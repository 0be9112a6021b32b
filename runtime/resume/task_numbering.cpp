#include "runtime/resume/task_numbering.hpp"

namespace weft {

TaskNumbering::TaskNumbering(const PerTask<RerunDecision>& decisions) {
  for (const TaskId task : decisions.ids()) {
    if (decisions[task].kind == RerunDecision::Kind::up_to_date) {
      ++up_to_date_count_;
    } else {
      first_left_.add(task);
    }
  }
}

WholeTaskId TaskNumbering::in_whole(TaskId task) const {
  return {first_left_.contains(task) ? first_left_[task] : TaskId{index_of(task) + up_to_date_count_}};
}

TaskId TaskNumbering::in_left(WholeTaskId task) const {
  const auto place = std::ranges::lower_bound(first_left_, task.index);
  if (place == first_left_.end()) return TaskId{index_of(task.index) - up_to_date_count_};
  return static_cast<TaskId>(place - first_left_.begin());
}

}  // namespace weft
