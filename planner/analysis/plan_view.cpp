#include "planner/analysis/plan_view.hpp"

#include <algorithm>

namespace weft {

std::vector<TaskId> PlanView::tasks() const {
  std::vector<TaskId> all;
  all.reserve(workflow_->tasks.size());
  for (const TaskId task : workflow_->tasks.ids()) all.push_back(task);
  return without_placeholders(std::move(all));
}

std::vector<TaskId> PlanView::tasks_by_start() const {
  std::vector<TaskId> tasks = without_placeholders(workflow_->graph.task_order());
  std::ranges::stable_sort(tasks, {}, [&](TaskId task) { return plan_->schedule[task].start; });
  return tasks;
}

Seconds PlanView::critical_run_time() const {
  Seconds total{0};
  for (const TaskId task : plan_->critical_path)
    total += plan_->schedule[task].end - plan_->schedule[task].start;
  return total;
}

std::vector<TaskId> PlanView::without_placeholders(std::vector<TaskId> tasks) const {
  std::erase_if(tasks, [&](TaskId task) { return workflow_->tasks[task].is_expanded; });
  return tasks;
}

}  // namespace weft
