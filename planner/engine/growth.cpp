#include "planner/engine/engine.hpp"

namespace weft {

/// A file of the last iteration that was remade or landed late would replace the next iteration's of the same
/// name.
bool Engine::can_grow_at(TaskId task) const {
  return workflow().tasks[task].role != Role::subworkflow_end ||
         (tasks_[task].remade_parents == 0 && !stager_.is_sending(workflow().own_inputs(task)));
}

void Engine::take_costs(const Costs& grown) {
  for (const TaskId task : queues_.order()) {
    if (tasks_[task].state == TaskState::pending) queues_.set_stage(task, Stage::waiting);
  }
  // The joins are numbered after the tasks, and are worked out afresh.
  tasks_.resize(costs_->task_count());
  tasks_.resize(grown.graph().vertex_count());
  unfinished_ += grown.task_count() - costs_->task_count();
  costs_ = &grown;
  queues_.grow(grown);
  retries_.grow(grown);
  stager_.grow(grown);
  estimator_.grow(grown);
  replan_trigger_.grow(grown);
  dependencies_ = DependencyTracker(workflow());

  for (const NodeId node : nodes_.ids()) nodes_[node].free = grown.platform().nodes[node].capacity;
  for (const NodeId node : nodes_.ids()) {
    for (const TaskId task : nodes_[node].running) {
      nodes_[node].free -= retries_.demand(task, node);
      for (const NodeId partner : queues_.partners_of(task))
        nodes_[partner].free -= retries_.demand(task, partner);
    }
  }
}

ReplanResult Engine::grow(const Costs& grown, std::span<const std::pair<TaskId, Outcome>> readers,
                          Seconds now) {
  take_costs(grown);
  needs_recovery_ = true;

  for (const auto& [task, outcome] : readers) {
    tasks_[task].result_is_valid = tasks_[task].has_succeeded = outcome == Outcome::success;
    const TaskState if_refused = outcome == Outcome::declined ? TaskState::skipped : TaskState::failed;
    finish(task, outcome == Outcome::success ? TaskState::succeeded : if_refused);
  }
  // Parents first, so that each passes on what it has heard.
  for (const TaskId task : grown.graph().task_order()) {
    if (tasks_[task].has_succeeded || has_ended(tasks_[task].state))
      dependencies_.on_ended(task, tasks_[task].has_succeeded ? TaskState::succeeded : tasks_[task].state,
                             touched_);
  }
  touched_.clear();
  review_all();
  recover(now);

  ReplanInput input = replan_input_at(now, "the workflow grew");
  input.keeps_layout = false;
  input.order = grown.graph().task_order();
  std::erase_if(input.order, [&](TaskId task) { return has_ended(tasks_[task].state); });
  ReplanResult replanned = plan_the_rest(input);
  if (options_.policy != Policy::fifo) adopt(replanned);
  replan_trigger_.on_planned_afresh(replanned.makespan, now);
  return replanned;
}

}  // namespace weft
