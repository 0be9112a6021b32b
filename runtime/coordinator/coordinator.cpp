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

Coordinator::Coordinator(const Costs& costs, const Plan& plan, Policy policy, Fleet& fleet,
                         journal::Writer& journal, Observer observer)
    : costs_(&costs),
      plan_(&plan),
      fleet_(&fleet),
      journal_(&journal),
      observer_(std::move(observer)),
      engine_(costs, plan, {policy, true}) {}

void Coordinator::run(Seconds startup) {
  fleet_->await_stop_request(Seconds{0});  // one may have come while we planned
  journal_->add(plan_record(*costs_, *plan_, *fleet_, startup));
  journal_->commit();
  spdlog::info("planned with {}: {}", plan_->algorithm, to_text(plan_->makespan));
  clock_.restart();
  for (act(); !engine_.finished() && clock_.elapsed() < give_up_; act()) {
    try {
      listen();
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

void Coordinator::listen() {
  // The replan's thread has no way to wake this one.
  constexpr Seconds kBetweenLooksAtReplan{0.002};
  const Seconds to_tick = next_tick_ - clock_.elapsed();
  auto event = fleet_->next_event(revision_.valid() ? sooner(to_tick, kBetweenLooksAtReplan) : to_tick);
  for (; event; event = fleet_->has_event() ? fleet_->next_event(Seconds{0}) : std::nullopt) {
    if (const auto* report = std::get_if<AgentReport>(&*event)) {
      on_reports(report->node, report->message.reports());
    } else {
      on_lost(std::get<AgentLost>(*event));
    }
  }
}

void Coordinator::on_reports(NodeId node, const wire::Reports& reports) {
  const auto current_attempt = [&](const auto& report) -> std::optional<Attempt> {
    const Attempt attempt{TaskId{report.task()}, static_cast<int>(report.attempt())};
    if (engine_.is_running(attempt, node)) return attempt;
    spdlog::warn("dropping a stale report from {}", fleet_->hello(node).node());
    return std::nullopt;
  };
  for (const wire::TaskEnded& ended : reports.ended()) {
    if (current_attempt(ended)) end_attempt(node, ended, outcome_of(ended));
  }
  for (const wire::TaskReturned& returned : reports.returned()) {
    const auto attempt = current_attempt(returned);
    if (!attempt) continue;
    journal::Record entry;
    entry.set_attempt_returned(returned.task());
    record(std::move(entry));
    engine_.on_attempt_returned(*attempt);
  }
  for (const wire::FetchEnded& fetched : reports.fetched()) on_fetched(node, fetched);
}

void Coordinator::on_fetched(NodeId node, const wire::FetchEnded& report) {
  const FileId file{report.file()};
  if (!engine_.is_coming(file, node)) return;
  const std::string& path = costs_->workflow().files[file].path;
  const std::string& source = fleet_->hello(NodeId{report.source()}).node();
  if (report.error().empty()) {
    record(transfer_record(costs_->workflow(), report, node));
    spdlog::debug("{} went from {} to {}: {} bytes in {:.6f} s", path, source, fleet_->hello(node).node(),
                  report.bytes(), report.seconds());
  } else {
    const std::string cause = fmt::format("cannot bring '{}' from {}: {}", path, source, report.error());
    spdlog::warn("{}: {}", fleet_->hello(node).node(), cause);
    transfer_errors_[{file, node}] = cause;
  }
  engine_.on_transfer_ended(file, node, report.error().empty(), clock_.elapsed());
}

void Coordinator::on_lost(const AgentLost& lost) {
  const bool expected = early_ending_.has_value() || stop_follows();
  if (!expected) {
    journal::Record loss;
    loss.set_node_lost(index_of(lost.node));
    record(std::move(loss));
    stop({RunState::failed, fmt::format("lost {}: {}", fleet_->hello(lost.node).node(), lost.why)});
  }
  for (const Attempt attempt : engine_.running_on(lost.node)) {
    end_attempt(lost.node, attempt, expected ? Outcome::stopped : Outcome::lost_node,
                expected ? "the run was stopped" : "its node was lost");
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

void Coordinator::end_attempt(NodeId node, const wire::TaskEnded& report, Outcome outcome) {
  const Attempt attempt{TaskId{report.task()}, static_cast<int>(report.attempt())};
  const Node& host = costs_->platform().nodes[node];
  record(end_record(report, outcome, host));
  const AttemptStatus& ended = journal_->status().tasks[attempt.task].attempts.back();
  const Seconds end = ended.end.value_or(ended.start);
  const double busy =
      SplitTime::of(end - ended.start - ended.hindered, ended.cpu_time, host.speed, host.cpu_share).busy();
  engine_.on_attempt_ended({attempt, outcome, ended.start, end, busy, ended.output_sizes, ended.hindered});
  spdlog::log(outcome == Outcome::success ? spdlog::level::debug : spdlog::level::info,
              "{}, attempt {}, ended: {}", costs_->workflow().tasks[attempt.task].name, attempt.number,
              outcome == Outcome::success ? "success" : report.cause());
  unannounced_.push_back(attempt);
}

void Coordinator::end_attempt(NodeId node, Attempt attempt, Outcome outcome, std::string cause) {
  wire::TaskEnded ended;
  ended.set_task(index_of(attempt.task));
  ended.set_attempt(attempt.number);
  ended.set_cause(std::move(cause));
  end_attempt(node, ended, outcome);
}

void Coordinator::stop(Ending ending) {
  if (early_ending_) return;
  spdlog::info("stopping: {}", ending.reason);
  early_ending_ = std::move(ending);
  give_up_ = clock_.elapsed() + kStopPatience;
  engine_.on_stop();
  wire::ToAgent message;
  message.mutable_stop();
  for (const NodeId node : fleet_->nodes()) fleet_->send(node, message);
}

void Coordinator::act() {
  const bool is_tick = clock_.elapsed() >= next_tick_;
  if (is_tick) {
    next_tick_ = clock_.elapsed() + sooner(kTick, engine_.patience(clock_.elapsed()));
    engine_.on_tick(clock_.elapsed());
  }
  adopt_replan_if_ready();
  for (bool has_news = true; has_news;) {
    const std::vector<StartAttempt> doomed = carry_out(engine_.decide(clock_.elapsed()));
    for (const Attempt attempt : std::exchange(unannounced_, {}))
      observer_(journal_->status(), clock_.elapsed(), attempt);
    for (const StartAttempt& start : doomed) {
      end_attempt(start.node, start.attempt, Outcome::missing_input,
                  transfer_errors_[{start.undelivered.value_or(FileId{}), start.node}]);
    }
    has_news = !doomed.empty();
  }
  if (auto situation = engine_.situation_to_replan(clock_.elapsed()))
    revision_ = std::async([taken = std::move(*situation)] { return plan_the_rest(taken); });
  if (is_tick) observer_(journal_->status(), clock_.elapsed(), std::nullopt);
}

std::vector<StartAttempt> Coordinator::carry_out(const Commands& commands) {
  const Workflow& workflow = costs_->workflow();
  std::vector<StartAttempt> doomed;
  std::map<NodeId, wire::ToAgent> messages;
  const auto orders_for = [&](NodeId node) { return messages[node].mutable_orders(); };
  for (const auto& command : commands) {
    if (const auto* start = std::get_if<StartAttempt>(&command)) {
      record(start_record(*start));
      if (start->undelivered) {
        doomed.push_back(*start);
      } else {
        *orders_for(start->node)->add_starts() = start_order(workflow, *start);
      }
    } else if (const auto* transfer = std::get_if<StartTransfer>(&command)) {
      *orders_for(transfer->to)->add_fetches() = fetch_order(workflow, *transfer, *fleet_);
    } else if (const auto* removal = std::get_if<RemoveFile>(&command)) {
      orders_for(removal->node)->add_removals(workflow.files[removal->file].path);
    } else {
      record(settlement_record(std::get<SettleTask>(command)));
    }
  }
  // Nothing starts before the journal holds it and all that it depends on.
  journal_->commit();
  for (auto& [node, message] : messages) {
    message.mutable_orders()->set_time(clock_.elapsed().count());
    fleet_->send(node, message);
  }
  return doomed;
}

void Coordinator::adopt_replan_if_ready() {
  if (!revision_.valid() || revision_.wait_for(Seconds{0}) == std::future_status::timeout) return;
  if (const auto replan = engine_.on_replanned(revision_.get(), clock_.elapsed())) {
    spdlog::info("planned again: {}; {} moved", replan->reason, counted(replan->moved, "task"));
    record(replan_record(*replan));
  }
  journal::Record update;
  update.set_forecast(engine_.forecast().count());
  record(std::move(update));
}

void Coordinator::record(journal::Record record) {
  record.set_time(clock_.elapsed().count());
  journal_->add(record);
}

}  // namespace weft
