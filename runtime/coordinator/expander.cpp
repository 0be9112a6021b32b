#include "runtime/coordinator/expander.hpp"

#include <spdlog/spdlog.h>

#include "runtime/coordinator/plan_encoding.hpp"
#include "runtime/journal/plan_records.hpp"

namespace weft {

bool Expander::drop_ended() {
  return std::erase_if(waiting_, [&](const Waiting& read) {
           return !run_->engine.state().tasks.is_pending(read.task);
         }) > 0;
}

Seconds Expander::next_growth() const {
  // This keeps growing to a small share of the run's time, however many tasks read something.
  constexpr Seconds kGapForEachTask{40e-6};
  // A script's next sbatch waits while the workflow grows, so it grows less often while there is other work.
  const double for_jobs = drivers_->has_active_job() ? 12 : 4;
  const double factor = waiting_.empty() ? for_jobs : 1;
  return last_growth_ + (kGapForEachTask * run_->costs().task_count() * factor);
}

bool Expander::is_due() const {
  const engine::Engine& engine = run_->engine;
  const bool is_idle = run_->whole.count(TaskState::running) == 0 && !engine.has_ready_task();
  return (run_->now >= next_growth() || is_idle) &&
         (drivers_->has_growth() ||
          std::ranges::any_of(waiting_, [&](const Waiting& read) { return engine.can_grow_at(read.task); }));
}

std::vector<ExpansionRequest> Expander::take_batch() {
  const auto due = std::ranges::stable_partition(
      waiting_, [&](const Waiting& read) { return !run_->engine.can_grow_at(read.task); });
  std::vector<ExpansionRequest> batch;
  for (Waiting& read : due)
    batch.push_back({run_->numbering.in_whole(read.task).index, std::move(read.input)});
  waiting_.erase(due.begin(), due.end());
  return batch;
}

std::vector<std::pair<TaskId, Outcome>> Expander::record_refusals(const Splicing& splicing) {
  std::vector<std::pair<TaskId, Outcome>> outcomes;
  for (const Splicing::Refusal& refusal : splicing.refused) {
    const TaskId task = run_->numbering.in_left({refusal.task});
    outcomes.emplace_back(task, refusal.outcome);
    run_->record(journal::refusal_record(task, refusal.outcome, refusal.cause));
    spdlog::info("{}: {}", run_->status_of(task).name, refusal.cause);
    run_->announce_attempt(task);
  }
  for (const ExpansionRequest& taken : splicing.taken)
    outcomes.emplace_back(run_->numbering.in_left({taken.task}), Outcome::success);
  return outcomes;
}

void Expander::grow() {
  const Platform& platform = run_->costs().platform();
  const std::size_t tasks_before = run_->costs().task_count();
  const DynamicWorkflow::Growth growth =
      run_->workflow.grow(take_batch(), drivers_->admit(), [&](Workflow& whole) { drivers_->grow(whole); });
  run_->results.on_grown();

  auto grown = std::make_unique<Costs>(run_->workflow.left(), platform, run_->costs().model());
  const engine::ReplanResult plan = run_->engine.grow(*grown, record_refusals(growth.splicing), run_->now);
  start_orders_->take(*grown);
  run_->agents.on_grown(grown->workflow());
  costs_ = std::move(grown);
  last_growth_ = run_->now;
  if (growth.splicing.taken.empty() && costs_->task_count() == tasks_before) return;

  run_->record(growth_record(run_->workflow, growth, plan, run_->numbering));
  run_->record(run_->whole.shape_record());
  run_->record_forecast(plan.makespan);
  spdlog::debug("grew by {}", counted(costs_->task_count() - tasks_before, "task"));
}

}  // namespace weft
