#include <spdlog/spdlog.h>

#include "weft/coordinator/coordinator.hpp"
#include "weft/coordinator/encoding.hpp"
#include "weft/journal/shapes.hpp"
#include "weft/model/needs.hpp"

namespace weft {

/// Growing takes a pass over the whole workflow, so readings wait and are taken together. That keeps it to a
/// small share of the run's time, however many there are.
void Coordinator::grow_if_due() {
  constexpr Seconds kGapForEachTask{40e-6};
  std::erase_if(readings_, [&](const TaskReading& read) { return !engine_.is_pending(read.task); });
  if (readings_.empty() || saving_on_) return;
  const bool is_idle = journal_->status().count(TaskState::running) == 0 && !engine_.has_ready_task();
  if (now_ < next_growth_ && !is_idle) return;
  const auto due = std::ranges::stable_partition(
      readings_, [&](const TaskReading& read) { return !engine_.can_grow_at(read.task); });
  std::vector<TaskReading> readings(std::make_move_iterator(due.begin()), std::make_move_iterator(due.end()));
  readings_.erase(due.begin(), due.end());
  if (readings.empty()) return;
  grow(std::move(readings));
  next_growth_ = now_ + (kGapForEachTask * costs_->task_count());
}

void Coordinator::grow(std::vector<TaskReading> readings) {
  // It is of the workflow as it was.
  if (revision_.valid()) revision_.get();
  const NumberOf number_of = [this](TaskId task) { return in_left(task); };
  for (TaskReading& read : readings) read.task = in_whole(read.task);
  const Unfolding::Growth growth = workflow_->grow(
      std::move(readings), [&](Workflow& piece) { require_needs_met(piece, costs_->platform()); });

  results_->on_grown();
  auto grown = std::make_unique<Costs>(workflow_->left(), costs_->platform(), costs_->model());
  std::vector<std::pair<TaskId, Outcome>> readers;
  for (const Splicing::Refusal& refusal : growth.splicing.refused) {
    readers.emplace_back(number_of(refusal.task), refusal.outcome);
    record(refusal_record(number_of(refusal.task), refusal));
    spdlog::info("{}: {}", status_of(number_of(refusal.task)).name, refusal.cause);
    unannounced_.push_back(
        {refusal.task, static_cast<int>(journal_->status().tasks[refusal.task].attempts.size())});
  }
  for (const TaskReading& read : growth.splicing.taken)
    readers.emplace_back(number_of(read.task), Outcome::success);
  const std::size_t added = grown->task_count() - costs_->task_count();
  const Revision revision = engine_.grow(*grown, readers, now_);
  start_orders_.take(*grown);
  agents_->on_grown(grown->workflow());
  costs_ = grown.get();
  own_costs_ = std::move(grown);
  if (growth.splicing.taken.empty()) return;

  record(growth_record(*workflow_, growth, revision, number_of));
  record(journal::shape_record(workflow_->whole(), journal_->status()));
  journal::Record forecast;
  forecast.set_forecast(revision.makespan.count());
  record(std::move(forecast));
  spdlog::info("grew by {}", counted(added, "task"));
}

}  // namespace weft
