#include <spdlog/spdlog.h>

#include "planner/model/needs.hpp"
#include "runtime/coordinator/coordinator.hpp"
#include "runtime/coordinator/encoding.hpp"
#include "runtime/journal/plan_records.hpp"
#include "runtime/journal/shapes.hpp"

namespace weft {

/// Growing takes a pass over the whole workflow, so readings wait and are taken together. That keeps it to a
/// small share of the run's time, however many there are.
void Coordinator::grow_if_due() {
  constexpr Seconds kGapForEachTask{40e-6};
  std::erase_if(expansion_inputs_,
                [&](const ExpansionRequest& read) { return !engine_.state().tasks.is_pending(read.task); });
  if (expansion_inputs_.empty() || saving_on_) return;
  const bool is_idle = journal_->status().count(TaskState::running) == 0 && !engine_.has_ready_task();
  if (now_ < next_growth_ && !is_idle) return;
  const auto due = std::ranges::stable_partition(
      expansion_inputs_, [&](const ExpansionRequest& read) { return !engine_.can_grow_at(read.task); });
  std::vector<ExpansionRequest> expansion_inputs(std::make_move_iterator(due.begin()),
                                                 std::make_move_iterator(due.end()));
  expansion_inputs_.erase(due.begin(), due.end());
  if (expansion_inputs.empty()) return;
  grow(std::move(expansion_inputs));
  next_growth_ = now_ + (kGapForEachTask * costs_->task_count());
}

void Coordinator::grow(std::vector<ExpansionRequest> expansion_inputs) {
  // It is of the workflow as it was.
  if (replan_.valid()) replan_.get();
  const NumberOf number_of = [this](TaskId task) { return in_left(task); };
  for (ExpansionRequest& read : expansion_inputs) read.task = in_whole(read.task);
  const DynamicWorkflow::Growth growth =
      workflow_->grow(std::move(expansion_inputs),
                      [&](Workflow& fragment) { require_needs_met(fragment, costs_->platform()); });

  results_->on_grown();
  auto grown = std::make_unique<Costs>(workflow_->left(), costs_->platform(), costs_->model());
  std::vector<std::pair<TaskId, Outcome>> readers;
  for (const Splicing::Refusal& refusal : growth.splicing.refused) {
    readers.emplace_back(number_of(refusal.task), refusal.outcome);
    record(journal::refusal_record(number_of(refusal.task), refusal.outcome, refusal.cause));
    spdlog::info("{}: {}", status_of(number_of(refusal.task)).name, refusal.cause);
    unannounced_.push_back(
        {refusal.task, static_cast<int>(journal_->status().tasks[refusal.task].attempts.size())});
  }
  for (const ExpansionRequest& read : growth.splicing.taken)
    readers.emplace_back(number_of(read.task), Outcome::success);
  const std::size_t added = grown->task_count() - costs_->task_count();
  const ReplanResult replanned = engine_.grow(*grown, readers, now_);
  start_orders_.take(*grown);
  agents_->on_grown(grown->workflow());
  costs_ = grown.get();
  own_costs_ = std::move(grown);
  if (growth.splicing.taken.empty()) return;

  record(growth_record(*workflow_, growth, replanned, number_of));
  record(journal::shape_record(workflow_->whole(), journal_->status()));
  record(journal::forecast_record(replanned.makespan));
  spdlog::info("grew by {}", counted(added, "task"));
}

}  // namespace weft
