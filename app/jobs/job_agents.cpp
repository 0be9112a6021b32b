#include "app/jobs/job_agents.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/sites/site_ports.hpp"
#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/output/output_log.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::app {
namespace {

void set_id(const wire::StartTask& order, wire::AttemptId& id) {
  id.set_task(order.task());
  id.set_attempt(order.attempt());
}

Outcome outcome_of_job(const JobEvent& event) {
  if (event.state == "PREEMPTED") return Outcome::stopped;
  if (event.state == "NODE_FAIL" || event.state == "BOOT_FAIL") return Outcome::lost_node;
  if (event.state == "TIMEOUT") return Outcome::timeout;
  if (event.state == "OUT_OF_MEMORY") return Outcome::out_of_memory;
  return event.what == JobEvent::What::failed && event.state != "CANCELLED" ? Outcome::could_not_start
                                                                            : Outcome::signal;
}

/// A script's own --signal comes before its own time limit, which is then the job's.
bool saves_for_jobs_limit(const wire::StartTask& order, Seconds time_for_task) {
  // Slurm rounds the limit up to a minute, and the time for the task leaves out a margin.
  const Seconds limit = time_for_task + sooner(Seconds{70} + (time_for_task / 40), Seconds{200});
  const bool times_out = order.checkpoint().is_only_for_time_limit() && order.timeout_seconds() > 0 &&
                         Seconds(order.timeout_seconds()) <= limit;
  return order.has_checkpoint() && !times_out;
}

}  // namespace

JobAgents::JobAgents(const Site::Run& run, const Platform& platform, Settings settings)
    : costs_(*run.workflow, platform),
      most_jobs_(settings.most_jobs),
      output_folder_(run.places.output_folder()),
      epoch_(run.past->epoch),
      patience_(run.config->timing().patience_after(kNever)),
      submitter_(std::move(settings.submitter)),
      fleet_({.is_local = false, .ports = site_ports()}, run.places, run.config->timing(), *run.signals),
      jobs_(fleet_, run, settings.coordinator_job) {}

void JobAgents::send(NodeId node, const wire::ToAgent& message) {
  std::set<Key> stopped;
  for (const auto& [key, attempt] : attempts_) {
    if (message.has_stop() && attempt.planned == node) stopped.insert(key);
  }
  for (const Key& key : stopped) stop(key, message);
  if (!message.has_orders()) return;
  last_order_time_ = Seconds(message.orders().time());
  since_last_order_.restart();
  for (const wire::StartTask& order : message.orders().starts()) {
    waiting_.emplace_back(order.task(), order.attempt());
    attempts_[waiting_.back()] = {order, node};
  }
  wire::ToAgent one;
  const auto fresh_orders = [&]() -> wire::Orders& {
    one.Clear();
    one.mutable_orders()->set_time(now().count());
    return *one.mutable_orders();
  };
  for (const wire::AttemptId& id : message.orders().stops()) {
    *fresh_orders().add_stops() = id;
    stop({id.task(), id.attempt()}, one);
  }
  for (const wire::CheckpointOrder& order : message.orders().checkpoints()) {
    *fresh_orders().add_checkpoints() = order;
    stop({order.attempt().task(), order.attempt().attempt()}, one);
  }
}

void JobAgents::stop(Key key, const wire::ToAgent& message) {
  const auto found = attempts_.find(key);
  if (found == attempts_.end()) return;
  TaskAttempt& attempt = found->second;
  attempt.is_stopped = true;
  if (!attempt.has_begun || !attempt.node) return end(attempt, Outcome::stopped, "weft stopped it");
  fleet_.is_up(*attempt.node) ? fleet_.send(*attempt.node, message) : jobs_.cancel(*attempt.node);
}

void JobAgents::ask_for_jobs() {
  for (; !waiting_.empty() && jobs_.size() < most_jobs_; waiting_.pop_front()) {
    const auto found = attempts_.find(waiting_.front());
    if (found == attempts_.end()) continue;
    TaskAttempt& attempt = found->second;
    if (vacant_.empty()) {
      vacant_.insert(static_cast<NodeId>(attempts_on_.size()));
      fleet_.add_vacancies(1);
    }
    const NodeId node = attempt.node.emplace(vacant_.extract(vacant_.begin()).value());
    attempts_on_[node] = found->first;
    const auto submit = [this, &attempt](const os::Arguments& command, const os::Path& log) {
      const TaskSubmitter::Result result =
          submitter_.submit({.log = log, .command = command}, attempt.order, attempt.planned, costs_);
      if (result.is_pinned && !result.job_id.empty())
        attempt.pin = pins_.pin_for(result.job_id, TaskId{attempt.order.task()}, attempt.planned, now());
      return slurm::Submitted{result.job_id, result.refusal, result.is_for_now};
    };
    jobs_.add({.nodes = {node},
               .submit = submit,
               .task_log = task_log_name({attempt.order.task(), attempt.order.attempt()}),
               .on_pending = [this, &attempt](bool is_stuck) { return on_pending(attempt, is_stuck); }});
  }
}

bool JobAgents::on_pending(TaskAttempt& attempt, bool is_stuck) {
  // The pin may be the cause.
  if (is_stuck) return std::exchange(attempt.pin, std::nullopt) && slurm::change_pin(attempt.job_id, {});
  if (const std::string incident = pins_.review(attempt.pin, now()); !incident.empty())
    report_news(attempt, "", incident);
  return false;
}

void JobAgents::watch(TaskAttempt& attempt, NodeId node) {
  if (!attempt.has_begun) return;
  if (!fleet_.is_up(node)) {
    // If the job has ended, an event will say how.
    const Seconds overdue = fleet_.overdue(node, fleet_.hello(node).process());
    if (overdue >= patience_ && overdue != kNever) end(attempt, Outcome::lost_node, "its node was lost");
    return;
  }
  if (now() < attempt.time_to_save || std::exchange(attempt.is_out_of_time, true)) return;
  wire::ToAgent message;
  message.mutable_orders()->set_time(now().count());
  wire::CheckpointOrder& order = *message.mutable_orders()->add_checkpoints();
  set_id(attempt.order, *order.mutable_attempt());
  order.set_grace_seconds(later(attempt.deadline - now(), Seconds{0}).count());
  fleet_.send(node, message);
}

void JobAgents::welcome(const TaskAttempt& attempt, NodeId node, bool is_first) {
  wire::ToAgent message;
  wire::Orders& orders = *message.mutable_orders();
  orders.set_time(now().count());
  orders.mutable_adoption()->set_coordinator(epoch_);
  orders.mutable_adoption()->set_output_folder(output_folder_);
  if (is_first) {
    *orders.add_starts() = attempt.order;
  } else {
    wire::Adoption::Attempt& adopted = *orders.mutable_adoption()->add_attempts();
    adopted.set_name(attempt.order.output_plan().attempt());
    set_id(attempt.order, *adopted.mutable_id());
  }
  fleet_.send(node, message);
  // An agent takes patience only for an attempt that it has already.
  orders.clear_adoption();
  orders.clear_starts();
  wire::Patience& patience = *orders.add_patience();
  set_id(attempt.order, *patience.mutable_attempt());
  patience.set_seconds(patience_.count());
  fleet_.send(node, message);
}

void JobAgents::begin(TaskAttempt& attempt, const JobEvent& started) {
  attempt.has_begun = true;
  if (saves_for_jobs_limit(attempt.order, started.time)) {
    attempt.deadline = now() + started.time;
    attempt.time_to_save =
        now() + Checkpoint{.grace = Seconds(attempt.order.checkpoint().grace_seconds())}.time_to_save_within(
                    started.time);
  }
  report_news(attempt, started.hosts.front());
  welcome(attempt, started.node, true);
}

void JobAgents::on(TaskAttempt& attempt, const JobEvent& event) {
  switch (event.what) {
    case JobEvent::What::delayed:
      if (!std::exchange(has_reported_limit_, true))
        report_news(attempt, "", "Slurm takes no more jobs for now, so tasks wait: " + event.why);
      return;
    case JobEvent::What::queued:
      attempt.job_id = event.job_id;
      return report_news(attempt);
    case JobEvent::What::expected:
      return;
    case JobEvent::What::started:
      return begin(attempt, event);
    case JobEvent::What::failed:
    case JobEvent::What::ended:
      // Its node may only be cut off, so `watch` ends it when its patience has run out.
      if (attempt.has_begun && event.state == "NODE_FAIL") return;
      if (attempt.is_stopped) return end(attempt, Outcome::stopped, "weft stopped it");
      return end(attempt, outcome_of_job(event),
                 event.why.starts_with("job ") ? "its " + event.why : event.why);
  }
}

void JobAgents::on(TaskAttempt& attempt, const AgentJoined& joined) {
  if (std::ranges::count(joined.hello.attempts(), attempt.order.output_plan().attempt()) == 0)
    return end(attempt, Outcome::stopped, "its node was without a coordinator");
  // The orders that were sent meanwhile never reached it, and it sends its report again.
  attempt.is_out_of_time = false;
  welcome(attempt, joined.node, false);
}

void JobAgents::on(TaskAttempt& attempt, const AgentReport& report) {
  const wire::FromAgent& message = report.message;
  if (message.has_trouble()) events_.emplace_back(AgentReport{attempt.planned, message});
  if (!message.reports().attempts().empty())
    return on_report(attempt, report.node, message.reports().attempts(0));
  if (!message.has_saved() || !attempt.report) return;
  if (!message.saved().empty())
    set_outcome(*attempt.report->mutable_ended(), Outcome::missing_output, message.saved());
  end(attempt, std::move(*attempt.report));
}

void JobAgents::on_report(TaskAttempt& attempt, NodeId node, wire::AttemptReport report) {
  const Outcome outcome = outcome_of(report.ended());
  // A task that got nowhere in a whole job would do no better in another.
  if (outcome == Outcome::stopped && attempt.is_out_of_time && !attempt.is_stopped &&
      !report.ended().has_new_checkpoint())
    set_outcome(*report.mutable_ended(), Outcome::timeout,
                "its job's time ran out, and it saved no new checkpoint under updates");
  if ((outcome != Outcome::success && outcome != Outcome::again) || attempt.order.saved_outputs().empty())
    return end(attempt, std::move(report));
  attempt.report = std::move(report);
  wire::ToAgent message;
  *message.mutable_save()->mutable_paths() = attempt.order.saved_outputs();
  fleet_.send(node, message);
}

void JobAgents::report_news(const TaskAttempt& attempt, const std::string& host,
                            const std::string& incident) {
  wire::FromAgent message;
  wire::JobNews& news = *message.mutable_reports()->add_jobs();
  news.set_task(attempt.order.task());
  news.set_attempt(attempt.order.attempt());
  news.set_job_id(attempt.job_id);
  news.set_node(host);
  news.set_incident(incident);
  events_.emplace_back(AgentReport{attempt.planned, std::move(message)});
}

void JobAgents::end(const TaskAttempt& attempt, wire::AttemptReport report) {
  report.mutable_ended()->set_task(attempt.order.task());
  report.mutable_ended()->set_attempt(attempt.order.attempt());
  wire::FromAgent message;
  *message.mutable_reports()->add_attempts() = std::move(report);
  events_.emplace_back(AgentReport{attempt.planned, std::move(message)});
  if (attempt.node) {
    jobs_.end(*attempt.node);
    attempts_on_.erase(*attempt.node);
    vacant_.insert(*attempt.node);
  }
  attempts_.erase(key_of(attempt));
}

void JobAgents::end(const TaskAttempt& attempt, Outcome outcome, const std::string& cause) {
  wire::AttemptReport report;
  set_outcome(*report.mutable_ended(), outcome, cause);
  end(attempt, std::move(report));
}

void JobAgents::take(const AgentEvent& event) {
  const auto key = attempts_on_.find(node_of(event));
  if (key == attempts_on_.end()) return;
  std::visit([&, &attempt = attempts_.at(key->second)](const auto& any) { this->on(attempt, any); }, event);
}

std::optional<AgentEvent> JobAgents::next_event(Seconds timeout) {
  ask_for_jobs();
  for (auto event = jobs_.next_event(events_.empty() ? timeout : Seconds{0}); event;
       event = jobs_.event_at_hand())
    take(*event);
  for (const auto& [node, key] : std::map(attempts_on_)) watch(attempts_.at(key), node);
  return event_at_hand();
}

std::optional<AgentEvent> JobAgents::event_at_hand() {
  if (events_.empty()) return std::nullopt;
  AgentEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

}  // namespace weft::app
