#include "runtime/coordinator/report_handler.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/command/command_text.hpp"
#include "runtime/journal/attempt_records.hpp"
#include "runtime/journal/node_records.hpp"

namespace weft {

namespace {

Seconds time_hindered(const wire::AttemptReport& report, const Node& node) {
  const AttemptEnded& ended = report.ended();
  return time_lost_to_transfers(Seconds(ended.end() - ended.start()), Seconds(ended.cpu_seconds()),
                                Seconds(report.transfer_cpu_seconds()), node) +
         Seconds(report.setup_wait_seconds());
}

}  // namespace

void ReportHandler::on_reports(NodeId node, const wire::Reports& reports) {
  engine::Engine& engine = run_->engine;
  // A task's own job may have begun on any node.
  const auto node_of = [&](TaskId task) {
    return tasks_are_jobs_ ? engine.state().queues.node_of(task) : node;
  };
  const auto current_attempt = [&](const auto& about) -> std::optional<Attempt> {
    const Attempt attempt{TaskId{about.task()}, static_cast<int>(about.attempt())};
    if (engine.is_running(attempt, node_of(attempt.task))) return attempt;
    spdlog::warn("dropping a stale report from {}", run_->name_of(node));
    return std::nullopt;
  };
  run_->outbox.count_reports(node, reports.attempts().size());
  for (const wire::JobNews& news : reports.jobs()) {
    if (current_attempt(news)) on_job_news(news);
  }
  for (const wire::AttemptReport& report : reports.attempts()) {
    const Attempt attempt{TaskId{report.ended().task()}, static_cast<int>(report.ended().attempt())};
    if (seconds_->is_running(attempt, node)) {
      if (const auto first = seconds_->on_ended(report)) record_end(first->node, first->report);
    } else if (current_attempt(report.ended()) && !seconds_->hold_back(node, report)) {
      end_attempt(node_of(attempt.task), report);
    }
  }
  for (const wire::AttemptId& returned : reports.returned()) {
    const auto attempt = current_attempt(returned);
    if (!attempt) continue;
    run_->record(journal::return_record(attempt->task));
    run_->results.on_attempt_returned(run_->numbering.in_whole(attempt->task));
    engine.on_attempt_returned(*attempt);
  }
  for (const wire::FetchEnded& fetched : reports.fetched()) on_fetched(node, fetched);
  for (const wire::Relayed& call : reports.calls()) drivers_->on_call(node, call);
}

void ReportHandler::on_job_news(const wire::JobNews& news) {
  const TaskId task{news.task()};
  run_->record(journal::job_record(task, news.job_id(), news.node(), news.incident()));
  if (news.node().empty()) return;
  const NodeId planned = run_->engine.state().queues.node_of(task);
  run_->engine.on_attempt_began(task, run_->costs().platform().find(news.node()).value_or(planned),
                                run_->now);
}

void ReportHandler::on_fetched(NodeId node, const wire::FetchEnded& report) {
  const FileId file{report.file()};
  if (!run_->engine.state().stager.is_coming(file, node) || report.source() >= run_->costs().node_count())
    return;
  const std::string& path = run_->path_of(file);
  const NodeId source{report.source()};
  if (report.error().empty()) {
    run_->record(journal::transfer_record(path, source, node, {report.bytes()}, Seconds(report.seconds())));
    spdlog::debug("{} went from {} to {}: {} bytes in {:.6f} s", path, run_->name_of(source),
                  run_->name_of(node), report.bytes(), report.seconds());
    return run_->engine.on_transfer_ended(file, node, Arrived::yes, run_->now);
  }
  const std::string cause =
      fmt::format("cannot bring '{}' from {}: {}", path, run_->name_of(source), report.error());
  spdlog::warn("{}: {}", run_->name_of(node), cause);
  transfer_errors_[{file, node}] = cause;
  run_->engine.on_transfer_ended(file, node, report.is_gone_at_source() ? Arrived::no_such_copy : Arrived::no,
                                 run_->now);
}

void ReportHandler::end_attempts_on(NodeId node, const std::vector<Attempt>& attempts,
                                    const std::optional<std::string>& reason_to_stop) {
  std::vector<WholeTaskId> tasks;
  tasks.reserve(attempts.size());
  for (const Attempt attempt : attempts) {
    tasks.push_back(run_->numbering.in_whole(attempt.task));
    for (const NodeId partner : run_->engine.state().queues.partners_of(attempt.task))
      run_->outbox.orders_for(partner).add_lost_attempts(run_->open_attempt(attempt.task).plan().attempt());
  }
  run_->results.on_attempts_lost(tasks);
  for (const Attempt attempt : attempts) {
    if (reason_to_stop) {
      end_attempt(node, attempt, Outcome::stopped, *reason_to_stop);
    } else if (run_->engine.state().retries.is_suspect(attempt.task) && !seconds_->has(attempt.task)) {
      end_attempt(node, attempt, Outcome::lost_node,
                  "its node was lost for the third time, so it is taken for the cause");
    } else {
      end_attempt(node, attempt, Outcome::lost_node, "its node was lost");
    }
  }
}

void ReportHandler::end_second_attempts_on(NodeId node) {
  for (const SecondAttempts::Due& first : seconds_->on_node_lost(node)) record_end(first.node, first.report);
}

void ReportHandler::fail_for_missing_input(const StartAttempt& start) {
  end_attempt(start.node, start.attempt, Outcome::missing_input,
              transfer_errors_[{start.undelivered.value_or(FileId{}), start.node}]);
}

void ReportHandler::end_attempt(NodeId node, const wire::AttemptReport& report) {
  const TaskId task{report.ended().task()};
  record_end(node, report);
  if (!seconds_->has(task)) return;
  if (const auto second = seconds_->replace_first(task)) record_end(second->node, second->report);
}

void ReportHandler::record_end(NodeId node, const wire::AttemptReport& report) {
  AttemptEnded entry = report.ended();
  const Attempt attempt{TaskId{entry.task()}, static_cast<int>(entry.attempt())};
  if (is_failure(outcome_of(entry)) && !tasks_are_jobs_ &&
      !std::ranges::all_of(run_->engine.state().queues.partners_of(attempt.task),
                           [&](NodeId partner) { return run_->agents.is_up(partner); }))
    set_outcome(entry, Outcome::stopped, "one of its nodes was lost");
  const engine::EngineState& state = run_->engine.state();
  if (outcome_of(entry) == Outcome::stopped && !entry.has_new_checkpoint() &&
      !state.is_called_off(attempt.task) && state.is_at_limit_of_job(attempt.task, run_->now) &&
      state.jobs.had_longest_time(attempt.task, node, state.start_of_unsaved_work(attempt.task)))
    set_outcome(entry, Outcome::timeout,
                "its job's time ran out, no job may be longer, and it saved no new checkpoint");
  const bool has_second = seconds_->has(attempt.task);
  if (has_second) seconds_->excuse(entry);
  const Outcome outcome = outcome_of(entry);
  const Node& host = run_->costs().platform().nodes[node];
  entry.set_hindered_seconds(static_cast<float>(time_hindered(report, host).count()));
  ExpansionInput read(report.expansion_input().begin(), report.expansion_input().end());
  for (const std::string& note :
       run_->results.end_attempt(run_->numbering.in_whole(attempt.task), outcome,
                                 report.has_observed() ? &report.observed() : nullptr, read))
    entry.add_notes(note);
  if (is_failure(outcome) && !report.ended_in_script()) {
    const std::optional<std::string> of_job = drivers_->command_of(attempt.task);
    entry.set_command(of_job ? start_of_command(*of_job)
                             : command_with_variables(run_->costs().workflow(), attempt.task));
  }
  run_->record(journal::end_record(std::move(entry)));

  const TaskStatus& task = run_->status_of(attempt.task);
  const AttemptResult& result = task.attempts.back();
  // The status counts time from the start of the run, and the engine from this coordinator's plan.
  const Seconds start = result.start - run_->whole.epoch_start();
  const Seconds end = report.ended().has_end() ? Seconds(report.ended().end()) : run_->now;
  const double busy =
      SplitTime::of(end - start - result.hindered, result.cpu_time, host.speed, host.cpu_share).busy();
  run_->engine.on_attempt_ended({attempt, result, start, end, busy});
  drivers_->on_attempt_ended(attempt.task, outcome);
  has_second ? start_orders_->on_attempt_over(attempt.task, node)
             : start_orders_->on_attempt_over(attempt.task);
  if (result.succeeded()) time_limit_->on_task_succeeded(attempt.task, result.output_sizes);
  spdlog::log(result.cause.empty() ? spdlog::level::debug : spdlog::level::info, "{}, attempt {}, ended: {}",
              task.name, task.attempts.size(), result.cause.empty() ? to_text(outcome) : result.cause);
  outcome == Outcome::has_read ? expander_->add(attempt.task, std::move(read))
                               : run_->announce_attempt(attempt.task);
}

void ReportHandler::end_attempt(NodeId node, Attempt attempt, Outcome outcome, std::string cause) {
  wire::AttemptReport report;
  AttemptEnded& ended = *report.mutable_ended();
  ended.set_task(index_of(attempt.task));
  ended.set_attempt(attempt.number);
  set_outcome(ended, outcome, std::move(cause));
  end_attempt(node, report);
}

}  // namespace weft
