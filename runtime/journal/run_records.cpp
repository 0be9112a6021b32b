#include "runtime/journal/run_records.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "base/os/stopwatch.hpp"
#include "runtime/journal/attempt_records.hpp"
#include "runtime/journal/fitting.hpp"

namespace weft::journal {
namespace {

/// Ends what the last coordinator left open.
void close_epoch(RunStatus& status) {
  if (status.state == RunState::running) {
    ++status.crashes_without_progress;
    status.incidents.push_back({status.elapsed, fmt::format("the coordinator on {} was lost", status.host)});
  }
  for (const TaskId id : status.tasks.with_placeholders().ids()) {
    TaskStatus& task = status.tasks[id];
    if (task.state == TaskState::running || task.state == TaskState::cancelled)
      status.set_state(id, TaskState::pending);
    if (task.attempts.empty() || task.attempts.back().end) continue;
    task.attempts.back().end = status.elapsed;
    task.attempts.back().outcome = Outcome::stopped;
    task.attempts.back().cause = kCoordinatorLost;
  }
  for (AllocationStatus& allocation : status.allocations) status.end_allocation(allocation);
  status.ledger.release_all(status.elapsed);
  status.epoch_start = status.elapsed;
  status.tasks_of_epoch = {};
  status.started.reset();
  status.makespan.reset();
  status.reason.clear();
}

/// The user has resumed the run, so its clock and its prediction start afresh.
void begin_round(RunStatus& status, std::size_t first_incident_kept) {
  const Seconds shift = std::exchange(status.elapsed, Seconds{0});
  status.earlier_rounds_time += shift;
  status.epoch_start = status.core_time = Seconds{0};
  for (TaskStatus& task : status.tasks.with_placeholders()) {
    std::ranges::move(std::exchange(task.attempts, {}), std::back_inserter(task.earlier_attempts));
    for (AttemptStatus& attempt : task.earlier_attempts) {
      attempt.start -= shift;
      attempt.end = attempt.end.value_or(shift) - shift;
      attempt.time_zero += shift;
    }
    task.rerun_reason.clear();
  }
  for (auto& [key, holding] : status.ledger.holdings) {
    holding.start -= shift;
    holding.end = holding.end.value_or(shift) - shift;
  }
  status.incidents.erase(status.incidents.begin(),
                         status.incidents.begin() + static_cast<std::ptrdiff_t>(first_incident_kept));
  for (Incident& incident : status.incidents) incident.time = Seconds{0};
  status.allocations.clear();
  for (NodeOfEpoch& node : status.nodes_of_epoch) node.allocation.reset();
  status.replans.clear();
  status.transfers.clear();
  status.transferred = {};
  status.forecasts.clear();
  status.forecast = status.predicted_makespan = std::nullopt;
  status.predicted_range.reset();
  status.is_planned = false;
}

}  // namespace

Record created_record(const std::string& name, const std::string& workflow_file,
                      std::optional<Seconds> predicted_makespan) {
  Record record;
  Created& created = *record.mutable_created();
  created.set_name(name);
  created.set_workflow_file(workflow_file);
  created.set_unix_time(os::unix_now().count());
  if (predicted_makespan) created.set_predicted_makespan(predicted_makespan->count());
  return record;
}

Record with_round(Record created, std::uint64_t round) {
  created.mutable_created()->set_round(round);
  return created;
}

void apply_creation(const Created& created, RunStatus& status) {
  status.was_handed_on = created.is_handover() || (status.was_handed_on && status.state == RunState::running);
  if (created.is_handover()) {
    status.state = RunState::pending;
    status.incidents.push_back(
        {status.elapsed, fmt::format("job {} was near its time limit", status.job_id)});
  }
  for (TaskStatus& task : status.tasks.with_placeholders()) {
    if (status.was_handed_on) break;
    task.failures = 0;
    task.has_failed_for_good = false;
  }
  const std::size_t earlier_incidents = status.incidents.size();
  close_epoch(status);
  if (created.round() != 0) {
    status.rounds.push_back(created.round());
    status.epoch_of_round = status.epoch + 1;
    status.crashes_without_progress = 0;
    begin_round(status, earlier_incidents);
  }
  status.state = RunState::pending;
  status.name = created.name();
  status.workflow_file = created.workflow_file();
  status.submitted = created.has_predicted_makespan();
  status.submitted_at = status.submitted && created.unix_time() > 0
                            ? std::optional(Seconds(created.unix_time()))
                            : std::nullopt;
  if (status.submitted && !status.is_planned)
    status.predicted_makespan = Seconds(created.predicted_makespan());
}

Record opened_record(const std::string& job_id, bool takes_agents_over) {
  Record record;
  Opened& opened = *record.mutable_opened();
  opened.set_job_id(job_id);
  opened.set_host(os::host_name());
  opened.set_pid(getpid());
  opened.set_takes_agents_over(takes_agents_over);
  opened.set_unix_time(os::unix_now().count());
  return record;
}

void apply_opened(const Opened& opened, RunStatus& status) {
  const auto started = status.started;
  // The tasks have run on since the last record, which may be much older than the coordinator's death.
  if (opened.takes_agents_over() && started) {
    const Seconds now = later(status.elapsed, Seconds(opened.unix_time()) - started->time_since_epoch());
    status.core_time += (now - std::exchange(status.elapsed, now)) * status.cores;
  }
  close_epoch(status);
  // The next plan then keeps this time zero. Otherwise the run's clock stands still between two coordinators.
  if (opened.takes_agents_over()) status.started = started;
  status.state = RunState::running;
  status.job_id = opened.job_id();
  status.host = opened.host();
  status.pid = opened.pid();
  if (const auto since = std::exchange(status.submitted_at, std::nullopt))
    status.queue_wait =
        status.queue_wait.value_or(Seconds{0}) + later(Seconds(opened.unix_time()) - *since, Seconds{0});
  if (++status.epoch == status.epoch_of_round) return;
  status.incidents.push_back(
      {status.elapsed,
       "resumed on " + status.host + (status.job_id.empty() ? "" : ", in job " + status.job_id)});
}

Record ended_record(const RunStatus& status, RunState state, const std::string& reason) {
  Record record;
  record.set_time((status.elapsed - status.epoch_start).count());
  record.mutable_ended()->set_state(static_cast<std::uint32_t>(state));
  record.mutable_ended()->set_reason(reason);
  return record;
}

void apply_ending(const Ended& ended, RunStatus& status) {
  status.close(enum_up_to(RunState::interrupted, ended.state()), ended.reason());
  status.crashes_without_progress = 0;
  if (!status.tasks.empty()) status.makespan = status.elapsed;
}

}  // namespace weft::journal
