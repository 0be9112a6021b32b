#include <cmath>

#include <spdlog/spdlog.h>

#include "runtime/coordinator/coordinator.hpp"
#include "runtime/coordinator/encoding.hpp"
#include "runtime/journal/attempt_records.hpp"
#include "runtime/journal/plan_records.hpp"
#include "runtime/journal/task_records.hpp"

namespace weft {

Seconds Coordinator::next_act() const {
  // The replan's thread has no way to wake this one.
  constexpr Seconds kBetweenLooksAtReplan{0.002};
  const Seconds growth = expansion_inputs_.empty()
                             ? kNever
                             : later(sooner(next_growth_, next_tick_), now_ + kBetweenLooksAtReplan);
  return sooner(sooner(sooner(next_tick_, growth), early_ending_ ? kNever : engine_.next_wake()),
                replan_.valid() ? now_ + kBetweenLooksAtReplan : kNever);
}

void Coordinator::act(Seconds now) {
  constexpr Seconds kTick{0.1};
  now_ = now;
  const RunStatus& status = journal_->status();
  const bool is_tick = now >= next_tick_;
  if (is_tick) {
    next_tick_ = now + sooner(kTick, engine_.tick_interval(now));
    engine_.on_tick(now);
    if (!early_ending_) tend_lost_nodes();
    if (!early_ending_ && options_.own_node) give_back_spare_nodes();
  }
  adopt_replan_if_ready();
  engine_.set_deadline(deadline());
  do {
    for (const StartAttempt& start : std::exchange(unstageable_, {})) {
      end_attempt(start.node, start.attempt, Outcome::missing_input,
                  transfer_errors_[{start.undelivered.value_or(FileId{}), start.node}]);
    }
    decide();
    if (const std::size_t waiting = expansion_inputs_.size(); waiting > 0) {
      grow_if_due();
      if (expansion_inputs_.size() < waiting) decide();
    }
    for (const Attempt attempt : std::exchange(unannounced_, {}))
      options_.observer(status, status.epoch_start + now, attempt);
  } while (!unstageable_.empty());
  if (!saving_on_ && engine_.is_out_of_time()) begin_saving();
  if (auto input = engine_.replan_input_if_due(now))
    replan_ = std::async(options_.replanning, [taken = std::move(*input)] { return plan_the_rest(taken); });
  if (is_tick) options_.observer(status, status.epoch_start + now, std::nullopt);
}

void Coordinator::carry_out(const Commands& commands) {
  for (const auto& command : commands)
    std::visit([this](const auto& any) { this->carry_out_one(any); }, command);
}

bool Coordinator::check_tasks(bool is_idle) {
  carry_out(engine_.take_commands());
  for (const TaskId task : engine_.take_unchecked()) {
    if (engine_.is_pending(task)) results_->checks().ask(in_whole(task));
  }
  const std::vector<TaskChecks::Answer> answers = results_->checks().take_answers(now_, is_idle);
  for (const auto& [whole_task, next, reason] : answers) {
    const TaskId task = in_left(whole_task);
    if (!engine_.is_pending(task)) continue;
    if (next != TaskState::running || !reason.empty())
      record(journal::check_record(task, next == TaskState::succeeded, reason));
    engine_.on_checked(task, next);
  }
  return !answers.empty();
}

void Coordinator::decide() {
  for (bool has_more = true; has_more;) {
    while (check_tasks(false)) {
    }
    carry_out(engine_.decide(now_));
    has_more = check_tasks(!engine_.has_running_task() && expansion_inputs_.empty());
  }

  // Nothing starts before the record and the journal hold it and all that it depends on.
  results_->commit();
  journal_->commit();
  for (auto& [node, message] : std::exchange(outbox_, {})) {
    message.mutable_orders()->set_time(now_.count());
    agents_->send(node, message);
  }
}

void Coordinator::carry_out_one(const StartAttempt& start) {
  const TaskStatus& task = status_of(start.attempt.task);
  if (start.undelivered) {
    unstageable_.push_back(start);
  } else {
    wire::StartTask& order = *orders_for(start.node).add_starts();
    order = start_orders_.make(start, task, journal_->status());
    ResultKeeper::AttemptPlan plan = results_->begin_attempt(in_whole(start.attempt.task), start.iteration);
    *order.mutable_input_plan() = std::move(plan.inputs);
    *order.mutable_output_plan() = std::move(plan.outputs);
    order.set_refusal(std::move(plan.refusal));
    if (start.attempt.task == engine_.last_task()) add_results_so_far(order);
  }
  record(journal::start_record(start, options_.tasks_are_jobs));
}

/// In DAGMan's terms.
void Coordinator::add_results_so_far(wire::StartTask& start) const {
  const std::size_t failed = journal_->status().count(TaskState::failed);
  const int of_nodes = failed > 0 ? 2 : 0;
  start.add_variables(fmt::format("DAG_STATUS={}", engine_.aborted_by() ? 3 : of_nodes));
  start.add_variables(fmt::format("FAILED_COUNT={}", failed));
}

void Coordinator::carry_out_one(const StopAttempt& stop) {
  wire::AttemptId& order = *orders_for(stop.node).add_stops();
  order.set_task(index_of(stop.attempt.task));
  order.set_attempt(stop.attempt.number);
}

void Coordinator::carry_out_one(const StartTransfer& transfer) {
  *orders_for(transfer.to).add_fetches() = fetch_order(costs_->workflow(), transfer, *agents_);
}

void Coordinator::carry_out_one(const RemoveFile& removal) {
  if (const auto entry = unsaved_.extract(removal.file))
    unsaved_bytes_ -= static_cast<double>(entry.mapped().count);
  orders_for(removal.node).add_removals(costs_->workflow().files[removal.file].path);
}

void Coordinator::carry_out_one(const FinishTask& finished) {
  record(journal::finish_record(finished));
  results_->on_ended(in_whole(finished.task), finished.state);
}

void Coordinator::carry_out_one(const ReopenTask& reopening) {
  record(journal::reopening_record(reopening.task, costs_->workflow().files[reopening.lost].path));
}

void Coordinator::carry_out_one(const QuarantineNode& change) {
  if (!agents_->is_up(change.node) || given_back_.contains(change.node)) return;
  if (change.failures == 0) return record_change(change.node, NodeState::up, "is tried again");
  record_change(change.node, NodeState::quarantined,
                fmt::format("was set aside: it failed {} in a row", counted(change.failures, "task")));
}

void Coordinator::adopt_replan_if_ready() {
  if (!replan_.valid() || replan_.wait_for(Seconds{0}) == std::future_status::timeout) return;
  if (const auto replan = engine_.on_replanned(replan_.get(), now_)) {
    spdlog::info("planned again: {}; {} moved", replan->reason, counted(replan->moved, "task"));
    record(journal::replan_record(*replan));
  }
  record(journal::forecast_record(engine_.forecast()));
}

/// A new agent is tried ever less often, and at once only if it must be: the old may rejoin with its files.
void Coordinator::tend_lost_nodes() {
  const Seconds tick_interval = options_.timing.node_timeout * 4;
  const auto stranded = engine_.stranded_task();
  for (auto& [node, absence] : absences_) {
    const bool is_needed = stranded && costs_->can_run(*stranded, node) &&
                           now_ >= absence.last_try + options_.timing.node_timeout;
    if (!is_needed && now_ < absence.since + (tick_interval * std::exp2(absence.tries))) continue;
    ++absence.tries;
    absence.last_try = now_;
    agents_->restart(node);
  }
  if (!stranded || journal_->status().count(TaskState::running) > 0) {
    last_progress_ = now_;
  } else if (now_ - last_progress_ > tick_interval) {
    stop({RunState::failed, fmt::format("every node that can run {} is lost", status_of(*stranded).name)});
  }
}

}  // namespace weft
