#include "weft/engine/engine.hpp"

namespace weft {

/// A file of the last turn that was remade or landed late would replace the next turn's of the same name.
bool Engine::can_grow_at(TaskId task) const {
  return workflow().tasks[task].role != Role::closer ||
         (tasks_[task].remade_parents == 0 && !supply_.is_sending(workflow().own_inputs(task)));
}

void Engine::take_costs(const Costs& grown) {
  for (const TaskId task : agenda_.order()) {
    if (tasks_[task].state == TaskState::pending) agenda_.set_stage(task, Stage::waiting);
  }
  // The joins are numbered after the tasks, and are worked out afresh.
  tasks_.resize(costs_->task_count());
  tasks_.resize(grown.graph().vertex_count());
  unsettled_ += grown.task_count() - costs_->task_count();
  costs_ = &grown;
  agenda_.grow(grown);
  setbacks_.grow(grown);
  supply_.grow(grown);
  pace_.grow(grown);
  drift_.grow(grown);
  gates_ = Gates(workflow());

  for (const NodeId node : nodes_.ids()) nodes_[node].free = grown.platform().nodes[node].capacity;
  for (const NodeId node : nodes_.ids()) {
    for (const TaskId task : nodes_[node].running) {
      nodes_[node].free -= setbacks_.claim(task, node);
      for (const NodeId partner : agenda_.partners_of(task))
        nodes_[partner].free -= setbacks_.claim(task, partner);
    }
  }
}

Revision Engine::grow(const Costs& grown, std::span<const std::pair<TaskId, Outcome>> readers, Seconds now) {
  take_costs(grown);
  needs_recovery_ = true;

  for (const auto& [task, outcome] : readers) {
    tasks_[task].stands = tasks_[task].has_succeeded = outcome == Outcome::success;
    const TaskState if_refused = outcome == Outcome::declined ? TaskState::skipped : TaskState::failed;
    settle(task, outcome == Outcome::success ? TaskState::succeeded : if_refused);
  }
  // Parents first, so that each passes on what it has heard.
  for (const TaskId task : grown.graph().task_order()) {
    if (tasks_[task].has_succeeded || has_ended(tasks_[task].state))
      gates_.on_ended(task, tasks_[task].has_succeeded ? TaskState::succeeded : tasks_[task].state, touched_);
  }
  touched_.clear();
  review_all();
  recover(now);

  Situation situation = situation_at(now, "the workflow grew");
  situation.keeps_layout = false;
  situation.order = grown.graph().task_order();
  std::erase_if(situation.order, [&](TaskId task) { return has_ended(tasks_[task].state); });
  Revision revision = plan_the_rest(situation);
  if (options_.policy != Policy::fifo) adopt(revision);
  drift_.on_planned_afresh(revision.makespan, now);
  return revision;
}

}  // namespace weft
