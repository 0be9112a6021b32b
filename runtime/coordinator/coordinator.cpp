#include "weft/coordinator/coordinator.hpp"

#include <spdlog/spdlog.h>

#include "weft/coordinator/encoding.hpp"

namespace weft {
namespace {

constexpr Seconds kTick{0.1};
/// How long after an agent's end a signal may still explain it: scancel reaches the nodes in any order.
constexpr Seconds kCancelSkew{1};
/// A task stuck on a dead file system ignores even SIGKILL.
constexpr Seconds kStopPatience{10};

}  // namespace

Coordinator::Coordinator(const Costs& costs, const Plan& plan, Fleet& fleet, journal::Writer& journal,
                         Observer observer)
    : costs_(&costs),
      plan_(&plan),
      fleet_(&fleet),
      journal_(&journal),
      observer_(std::move(observer)),
      engine_(costs, plan.schedule) {}

void Coordinator::run(Seconds startup) {
  fleet_->await_stop_request(Seconds{0});  // one may have come while we planned
  journal_->add(plan_record(*costs_, *plan_, *fleet_, startup));
  journal_->commit();
  spdlog::info("planned with {}: {}", plan_->algorithm, to_text(plan_->makespan));
  clock_.restart();
  while (!engine_.finished() && clock_.elapsed() < give_up_) {
    try {
      step();
    } catch (const StopRequested& request) {
      stop({RunState::cancelled, request.what()});
    }
  }
  const bool all_succeeded = journal_->status().count(TaskState::succeeded) == costs_->task_count();
  const Ending ending =
      all_succeeded ? Ending{RunState::succeeded, ""} : early_ending_.value_or(Ending{RunState::failed, ""});
  spdlog::info("the run {}", to_text(ending.state));
  journal_->end(ending.state, ending.reason);
}

void Coordinator::step() {
  if (clock_.elapsed() >= next_tick_) {
    next_tick_ = clock_.elapsed() + kTick;
    carry_out(engine_.on_tick(clock_.elapsed()));
    update_forecast();
    observer_(journal_->status(), clock_.elapsed(), std::nullopt);
  }
  const auto event = fleet_->next_event(next_tick_ - clock_.elapsed());
  if (!event) return;
  if (const auto* report = std::get_if<AgentReport>(&*event)) {
    on_report(*report);
  } else {
    on_lost(std::get<AgentLost>(*event));
  }
}

void Coordinator::on_report(const AgentReport& report) {
  const wire::TaskEnded& ended = report.message.task_ended();
  if (engine_.is_running({TaskId{ended.task()}, static_cast<int>(ended.attempt())}, report.node)) {
    end_attempt(ended, outcome_of(ended));
  } else {
    spdlog::warn("dropping a stale report from {}", fleet_->hello(report.node).node());
  }
}

void Coordinator::on_lost(const AgentLost& lost) {
  const bool expected = early_ending_.has_value() || stop_follows();
  if (!expected) {
    journal::Record loss;
    loss.set_node_lost(index_of(lost.node));
    record(loss);
    stop({RunState::failed, fmt::format("lost {}: {}", fleet_->hello(lost.node).node(), lost.why)});
  }
  for (const Attempt attempt : engine_.running_on(lost.node)) {
    wire::TaskEnded ended;
    ended.set_task(index_of(attempt.task));
    ended.set_attempt(attempt.number);
    ended.set_cause(expected ? "the run was stopped" : "its node was lost");
    end_attempt(ended, expected ? Outcome::stopped : Outcome::lost_node);
  }
}

bool Coordinator::stop_follows() {
  try {
    fleet_->await_stop_request(kCancelSkew);
    return false;
  } catch (const StopRequested& request) {
    stop({RunState::cancelled, request.what()});
    return true;
  }
}

void Coordinator::end_attempt(const wire::TaskEnded& report, Outcome outcome) {
  const Attempt attempt{TaskId{report.task()}, static_cast<int>(report.attempt())};
  record(end_record(report, outcome));
  carry_out(engine_.on_attempt_ended(attempt, outcome, clock_.elapsed()));
  spdlog::log(outcome == Outcome::success ? spdlog::level::debug : spdlog::level::info,
              "{}, attempt {}, ended: {}", costs_->workflow().tasks[attempt.task].name, attempt.number,
              outcome == Outcome::success ? "success" : report.cause());
  observer_(journal_->status(), clock_.elapsed(), attempt);
}

void Coordinator::stop(Ending ending) {
  if (early_ending_) return;
  spdlog::info("stopping: {}", ending.reason);
  early_ending_ = std::move(ending);
  give_up_ = clock_.elapsed() + kStopPatience;
  carry_out(engine_.on_stop());
  wire::ToAgent message;
  message.mutable_stop();
  for (const NodeId node : fleet_->nodes()) fleet_->send(node, message);
}

void Coordinator::carry_out(const Commands& commands) {
  for (const auto& command : commands) {
    const auto* start = std::get_if<StartAttempt>(&command);
    record(start == nullptr ? settlement_record(std::get<SettleTask>(command)) : start_record(*start));
  }
  // Nothing starts before the journal holds it and all that it depends on.
  journal_->commit();
  for (const auto& command : commands) {
    if (const auto* start = std::get_if<StartAttempt>(&command)) {
      fleet_->send(start->node, start_message(costs_->workflow(), start->attempt));
    }
  }
}

void Coordinator::update_forecast() {
  const Seconds now = clock_.elapsed();
  if (now < next_forecast_ || early_ending_) return;
  const Seconds forecast = engine_.forecast(now);
  // It walks the whole plan, so a large one is forecast less often: a hundredth of the time at most.
  next_forecast_ = now + std::max(Seconds{1}, (clock_.elapsed() - now) * 100);
  if (std::chrono::abs(forecast - journal_->status().forecast.value_or(Seconds{0})) < forecast * 0.005)
    return;
  journal::Record update;
  update.set_forecast(forecast.count());
  record(update);
  journal_->commit();
}

void Coordinator::record(journal::Record record) {
  record.set_time(clock_.elapsed().count());
  journal_->add(record);
}

}  // namespace weft
