#include "weft/engine/engine.hpp"

namespace weft {
namespace {

/// Finished members of a sweep tell how large the others' outputs will be.
void guess_growths(Situation& situation, const Workflow& workflow, const std::vector<TaskId>& succeeded) {
  struct Mean {
    double total = 0;
    double count = 0;
  };
  IdVector<StepId, Mean> means(workflow.steps.size());
  for (const TaskId task : succeeded) {
    means[workflow.tasks[task].step].total += situation.tasks[task].growth_per_file;
    ++means[workflow.tasks[task].step].count;
  }
  for (const TaskId task : situation.order) {
    const Mean& mean = means[workflow.tasks[task].step];
    if (mean.count > 0) situation.tasks[task].growth_per_file = mean.total / mean.count;
  }
}

}  // namespace

/// Held tasks are brief and have no room yet, so they count as ended.
void Engine::describe_running(Situation& situation) const {
  for (const NodeId node : nodes_.ids()) {
    Resources room = costs_->platform().nodes[node].capacity;
    for (const TaskId task : nodes_[node].running) {
      if (!room.covers(costs_->needs(task))) break;
      room -= costs_->needs(task);
      situation.tasks[task].phase = Situation::Phase::running;
      situation.account.spent += price_of(task, situation.now - tasks_[task].started);
      if (const std::span<const NodeId> partners = agenda_.partners_of(task); !partners.empty())
        situation.partners[task] = {partners.begin(), partners.end()};
      situation.tasks[task].wait =
          later(pace_.time_left(task, node, situation.now - tasks_[task].started), kLaunchCost);
    }
  }
}

std::optional<Situation> Engine::situation_to_replan(Seconds now) {
  if (stopping_ || is_past_deadline_ || finished() || needs_recovery_) return std::nullopt;
  auto reason = drift_.take_reason(now, unsettled_);
  if (!reason) return std::nullopt;
  has_recovered_ = false;
  return situation_at(now, std::move(*reason));
}

Situation Engine::situation_at(Seconds now, std::string reason) const {
  Situation situation{.costs = costs_,
                      .now = now,
                      .reason = std::move(reason),
                      .corrections = pace_.corrections(),
                      .caution = pace_.caution(),
                      .keeps_layout = options_.policy != Policy::adaptive,
                      .deal = purse_.deal(),
                      .account = purse_.account(now)};
  for (const NodeId node : nodes_.ids()) {
    if (health_.state(node) != NodeState::up)
      situation.corrections.node_slowdowns[node] = Corrections::kOutOfUse;
  }
  std::vector<TaskId> succeeded;
  situation.tasks.reserve(costs_->task_count());
  for (const TaskId task : costs_->tasks()) {
    Situation::OfTask known{.node = agenda_.node_of(task), .growth_per_file = supply_.growth_per_file(task)};
    if (tasks_[task].state == TaskState::succeeded) succeeded.push_back(task);
    known.has_set_up = tasks_[task].attempts > 0 && tasks_[task].state != TaskState::pending;
    if (tasks_[task].state == TaskState::pending) {
      known.phase = Situation::Phase::unstarted;
      known.wait = supply_.time_to_supply(task, known.node, pace_.link_slowdowns(), now, std::nullopt);
    }
    situation.tasks.add(known);
  }
  describe_running(situation);
  std::ranges::copy_if(agenda_.order(), std::back_inserter(situation.order),
                       [&](TaskId task) { return !has_ended(tasks_[task].state); });
  guess_growths(situation, costs_->workflow(), succeeded);
  return situation;
}

/// Tasks that have started since the situation was taken stay where they are.
std::size_t Engine::adopt(const Revision& revision) {
  purse_.shun(revision.shunned);
  std::size_t moved = 0;
  std::vector<TaskId> released;
  for (const TaskId task : revision.order) {
    const Slot& slot = revision.schedule[task];
    if (tasks_[task].state == TaskState::running && slot.node == agenda_.node_of(task))
      agenda_.set_slot(task, {slot.node, tasks_[task].started, slot.end});
    if (tasks_[task].state != TaskState::pending) continue;
    if (agenda_.stage(task) != Stage::waiting) {
      agenda_.set_stage(task, Stage::unplaced);
      released.push_back(task);
    }
    if (!may_move(task, slot.node)) continue;
    moved += slot.node == agenda_.node_of(task) ? 0 : 1;
    agenda_.set_slot(task, slot);
    if (costs_->partner_count(task) > 0) agenda_.set_partners(task, revision.schedule.partners.at(task));
  }
  reopen_throttles();
  agenda_.set_order(revision.order);
  supply_.place_all_again();
  for (const TaskId task : released) queue(task);
  for (const NodeId node : nodes_.ids()) stir(node);
  return moved;
}

std::optional<Replan> Engine::on_replanned(const Revision& revision, Seconds now) {
  if (has_recovered_ || needs_recovery_) {
    drift_.on_replan_outdated(revision.reason);
    return std::nullopt;
  }
  const bool adopts = options_.policy == Policy::adaptive && !stopping_;
  const auto replan =
      drift_.on_replanned({now, revision.reason, adopts ? adopt(revision) : 0, revision.makespan});
  return adopts ? replan : std::nullopt;
}

}  // namespace weft
