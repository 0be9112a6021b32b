#include "runtime/coordinator/coordinator.hpp"

#include <spdlog/spdlog.h>

#include "planner/status/failures.hpp"
#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/journal/attempt_records.hpp"
#include "runtime/journal/node_records.hpp"
#include "runtime/journal/shapes.hpp"

namespace weft {
namespace {

Seconds time_hindered(const wire::AttemptReport& report, const Node& node) {
  const AttemptEnded& ended = report.ended();
  return time_lost_to_transfers(Seconds(ended.end() - ended.start()), Seconds(ended.cpu_seconds()),
                                Seconds(report.transfer_cpu_seconds()), node) +
         Seconds(report.setup_wait_seconds());
}

}  // namespace

Coordinator::Coordinator(DynamicWorkflow& workflow, ResultKeeper& results, const Costs& costs,
                         const Plan& plan, Agents& agents, journal::Writer& journal, Options options)
    : workflow_(&workflow),
      results_(&results),
      costs_(&costs),
      agents_(&agents),
      journal_(&journal),
      options_(std::move(options)),
      engine_(costs, plan, {options_.policy, !options_.tasks_are_jobs, !options_.tasks_are_jobs, true}),
      start_orders_(costs, agents, options_.tasks_are_jobs) {
  journal.add(journal::shape_record(workflow.whole(), journal.status()));
  inherit_progress();
  for (const NodeId node : costs.nodes()) {
    if (!agents.is_up(node)) on(AgentLost{node, "its agent was not there when the run began"});
  }
}

void Coordinator::on_event(const AgentEvent& event, Seconds now) {
  now_ = now;
  std::visit([this](const auto& any) { this->on(any); }, event);
}

void Coordinator::on_stop_request(std::string reason, Seconds now) {
  now_ = now;
  stop({RunState::cancelled, std::move(reason)});
}

Coordinator::Ending Coordinator::ending() const {
  const RunStatus& status = journal_->status();
  const auto cause = engine_.state().limits.aborted_by();
  const std::string abort = cause ? fmt::format("{} ended it with exit status {}", status_of(*cause).name,
                                                status_of(*cause).attempts.back().exit_code.value_or(0))
                                  : "";
  const auto last = engine_.state().limits.last_task();
  if (last ? status_of(*last).state == TaskState::succeeded : is_success(workflow_->whole(), status.states()))
    return {RunState::succeeded, abort};
  if (early_ending_) return *early_ending_;
  if (cause && !last && costs_->workflow().step_of(*cause).rules().abort_succeeds)
    return {RunState::succeeded, abort};
  if (engine_.finished()) return {RunState::failed, abort};
  const auto deferred = engine_.state().limits.deferred_task();
  return {RunState::interrupted,
          deferred ? fmt::format("{} could not end within the job's time limit", status_of(*deferred).name)
                   : "the job reached its time limit",
          true};
}

void Coordinator::on(const AgentJoined& joined) {
  if (given_back_.contains(joined.node)) return;
  absences_.erase(joined.node);
  record_change(joined.node, NodeState::up, joined.kept_files ? "is back" : "has a new agent");
  engine_.on_node_rejoined(joined.node, joined.kept_files);
}

void Coordinator::on(const AgentReport& report) {
  const NodeId node = report.node;
  if (report.message.has_trouble())
    return stop({RunState::failed, name_of(node) + ": " + report.message.trouble()});
  if (report.message.has_saved() && saving_on_) {
    saving_on_->erase(node);
    if (!report.message.saved().empty())
      record_change(node, NodeState::up, "could not save its files: " + report.message.saved());
  }
  // A job may have begun anywhere.
  const auto node_of = [&](TaskId task) { return options_.tasks_are_jobs ? engine_.state().queues.node_of(task) : node; };
  const auto current_attempt = [&](const auto& about) -> std::optional<Attempt> {
    const Attempt attempt{TaskId{about.task()}, static_cast<int>(about.attempt())};
    if (engine_.is_running(attempt, node_of(attempt.task))) return attempt;
    spdlog::warn("dropping a stale report from {}", name_of(node));
    return std::nullopt;
  };
  const wire::Reports& reports = report.message.reports();
  for (const wire::JobNews& news : reports.jobs()) {
    if (current_attempt(news)) on_job_news(news);
  }
  for (const wire::AttemptReport& one : reports.attempts()) {
    if (const auto attempt = current_attempt(one.ended())) end_attempt(node_of(attempt->task), one);
  }
  for (const wire::AttemptId& returned : reports.returned()) {
    const auto attempt = current_attempt(returned);
    if (!attempt) continue;
    record(journal::return_record(attempt->task));
    results_->on_attempt_returned(in_whole(attempt->task));
    engine_.on_attempt_returned(*attempt);
  }
  for (const wire::FetchEnded& fetched : reports.fetched()) on_fetched(node, fetched);
}

void Coordinator::on_job_news(const wire::JobNews& news) {
  const TaskId task{news.task()};
  record(journal::job_record(task, news.job_id(), news.node(), news.incident()));
  if (!news.node().empty())
    engine_.on_attempt_began(task, costs_->platform().find(news.node()).value_or(engine_.state().queues.node_of(task)),
                             now_);
}

void Coordinator::on_fetched(NodeId node, const wire::FetchEnded& report) {
  const FileId file{report.file()};
  if (!engine_.state().stager.is_coming(file, node) || report.source() >= costs_->node_count()) return;
  const std::string& path = costs_->workflow().files[file].path;
  const std::string& source = name_of(NodeId{report.source()});
  if (report.error().empty()) {
    record(journal::transfer_record(path, NodeId{report.source()}, node, {report.bytes()},
                                    Seconds(report.seconds())));
    spdlog::debug("{} went from {} to {}: {} bytes in {:.6f} s", path, source, name_of(node), report.bytes(),
                  report.seconds());
    return engine_.on_transfer_ended(file, node, Arrived::yes, now_);
  }
  const std::string cause = fmt::format("cannot bring '{}' from {}: {}", path, source, report.error());
  spdlog::warn("{}: {}", name_of(node), cause);
  transfer_errors_[{file, node}] = cause;
  engine_.on_transfer_ended(file, node, report.is_gone_at_source() ? Arrived::no_such_copy : Arrived::no,
                            now_);
}

void Coordinator::on(const AgentLost& lost) {
  if (given_back_.contains(lost.node)) return;
  if (saving_on_) saving_on_->erase(lost.node);
  if (!early_ending_) record_change(lost.node, NodeState::lost, "was lost: " + lost.why);
  std::vector<TaskId> tasks;
  for (const Attempt attempt : engine_.running_on(lost.node)) tasks.push_back(in_whole(attempt.task));
  results_->on_attempts_lost(tasks);
  for (const Attempt attempt : engine_.running_on(lost.node)) {
    if (early_ending_ || lost.is_blameless) {
      end_attempt(lost.node, attempt, Outcome::stopped, early_ending_ ? "the run was stopped" : lost.why);
    } else {
      end_attempt(lost.node, attempt, Outcome::lost_node,
                  engine_.state().retries.is_suspect(attempt.task)
                      ? "its node was lost for the third time, so it is taken for the cause"
                      : "its node was lost");
    }
  }
  for (const NodeId fetcher : engine_.state().stager.fetchers_from(lost.node))
    orders_for(fetcher).add_lost_sources(index_of(lost.node));
  outbox_.erase(lost.node);
  engine_.on_node_lost(lost.node);
  absences_[lost.node] = {now_};
  last_progress_ = now_;
}

void Coordinator::end_attempt(NodeId node, const wire::AttemptReport& report) {
  AttemptEnded entry = report.ended();
  const Attempt attempt{TaskId{entry.task()}, static_cast<int>(entry.attempt())};
  const Outcome outcome = outcome_of(entry);
  const Node& host = costs_->platform().nodes[node];
  entry.set_hindered_seconds(static_cast<float>(time_hindered(report, host).count()));
  const ExpansionInput expansion_input(report.expansion_input().begin(), report.expansion_input().end());
  for (const std::string& note :
       results_->end_attempt(in_whole(attempt.task), outcome,
                             report.has_observed() ? &report.observed() : nullptr, expansion_input))
    entry.add_notes(note);
  record(journal::end_record(std::move(entry)));
  const TaskStatus& task = status_of(attempt.task);
  const AttemptStatus& ended = task.attempts.back();
  const Seconds start = ended.start - journal_->status().epoch_start;
  const Seconds end = report.ended().has_end() ? Seconds(report.ended().end()) : now_;
  const double busy =
      SplitTime::of(end - start - ended.hindered, ended.cpu_time, host.speed, host.cpu_share).busy();
  engine_.on_attempt_ended({attempt, outcome, start, end, busy, ended.output_sizes, ended.hindered,
                            ended.peak_memory, ended.exit_code});
  start_orders_.on_attempt_over(attempt.task);
  if (outcome == Outcome::has_read) expansion_inputs_.push_back({attempt.task, expansion_input});
  if (ended.succeeded()) count_unsaved(attempt.task, ended);
  spdlog::log(ended.cause.empty() ? spdlog::level::debug : spdlog::level::info, "{}, attempt {}, ended: {}",
              task.name, task.attempts.size(), ended.cause.empty() ? to_text(outcome) : ended.cause);
  if (outcome != Outcome::has_read)
    unannounced_.push_back({in_whole(attempt.task), static_cast<int>(task.attempts.size())});
}

void Coordinator::end_attempt(NodeId node, Attempt attempt, Outcome outcome, std::string cause) {
  wire::AttemptReport report;
  AttemptEnded& ended = *report.mutable_ended();
  ended.set_task(index_of(attempt.task));
  ended.set_attempt(attempt.number);
  set_outcome(ended, outcome, std::move(cause));
  end_attempt(node, report);
}

void Coordinator::stop(Ending ending) {
  if (early_ending_) return;
  spdlog::info("stopping: {}", ending.reason);
  early_ending_ = std::move(ending);
  // A task stuck on a dead file system ignores even SIGKILL. A node that is cut off has ended its tasks by
  // then.
  give_up_ = now_ + later(Seconds{10}, options_.timing.lease());
  engine_.on_stop();
  wire::ToAgent message;
  message.mutable_stop();
  for (const NodeId node : costs_->nodes()) agents_->send(node, message);
}

void Coordinator::record(journal::Record record) {
  record.set_time(now_.count());
  journal_->add(record);
}

void Coordinator::record_change(NodeId node, NodeState state, const std::string& why) {
  spdlog::warn("{} {}", name_of(node), why);
  record(journal::node_record(node, state, why, agents_->hello(node).pid()));
}

}  // namespace weft
