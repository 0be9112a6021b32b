#include "runtime/journal/epochs.hpp"

#include <unordered_map>

#include <fmt/core.h>

#include "runtime/journal/fitting.hpp"
#include "runtime/journal/plan_costs.hpp"
#include "runtime/resume/rerun_decision.hpp"

namespace weft::journal {
namespace {

/// Time stands still between two coordinators.
void close_epoch(RunStatus& status) {
  if (status.state == RunState::running) {
    ++status.crashes_without_progress;
    status.incidents.push_back({status.elapsed, fmt::format("the coordinator on {} was lost", status.host)});
  }
  for (const TaskId id : status.tasks.ids()) {
    TaskStatus& task = status.tasks[id];
    if (task.state == TaskState::running || task.state == TaskState::cancelled)
      status.set_state(id, TaskState::pending);
    if (task.attempts.empty() || task.attempts.back().end) continue;
    task.attempts.back().end = status.elapsed;
    task.attempts.back().outcome = Outcome::stopped;
    task.attempts.back().cause = "its coordinator was lost";
  }
  status.ledger.release_all(status.elapsed);
  status.epoch_start = status.elapsed;
  status.tasks_of_epoch = {};
  status.started.reset();
  status.makespan.reset();
  status.reason.clear();
}

/// Its user has resumed the run, so its clock and its prediction start afresh.
void begin_round(RunStatus& status, std::size_t first_incident_kept) {
  const Seconds shift = std::exchange(status.elapsed, Seconds{0});
  status.earlier_rounds_time += shift;
  status.epoch_start = status.core_time = Seconds{0};
  for (TaskStatus& task : status.tasks) {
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
  status.replans.clear();
  status.transfers.clear();
  status.transferred = {};
  status.forecasts.clear();
  status.forecast = status.predicted_makespan = std::nullopt;
  status.predicted_range.reset();
  status.is_planned = false;
}

/// Gives each earlier node's new id.
PerNode<NodeId> renew_nodes(const Planned& plan, RunStatus& status) {
  PerNode<NodeStatus> nodes;
  std::unordered_map<std::string_view, NodeId> by_name;
  for (const Planned::Node& node : plan.nodes())
    by_name.emplace(node.name(), nodes.add({node.name(), node.cores(), node.speed(), node.pid()}));
  PerNode<NodeId> new_ids;
  for (NodeStatus& node : status.nodes) {
    node.is_former = true;
    new_ids.add(by_name.contains(node.name) ? by_name.at(node.name) : nodes.add(node));
  }
  status.nodes = std::move(nodes);
  for (TransferStatus& transfer : status.transfers)
    std::tie(transfer.from, transfer.to) = std::pair(new_ids[transfer.from], new_ids[transfer.to]);
  status.count_cores();
  return new_ids;
}

void renumber_nodes(const PerNode<NodeId>& new_node_ids, TaskStatus& task) {
  task.predicted.node = new_node_ids[task.predicted.node];
  for (std::vector<AttemptStatus>* const attempts : {&task.earlier_attempts, &task.attempts}) {
    for (AttemptStatus& attempt : *attempts) {
      attempt.node = new_node_ids[attempt.node];
      for (NodeId& partner : attempt.partners) partner = new_node_ids[partner];
    }
  }
}

void renew_tasks(const Planned& plan, const PerNode<NodeId>& new_node_ids, RunStatus& status) {
  std::unordered_map<std::string, TaskStatus> earlier;
  for (TaskStatus& task : status.tasks) {
    renumber_nodes(new_node_ids, task);
    earlier[task.name] = std::move(task);
  }

  PerTask<TaskStatus> tasks;
  tasks.reserve(plan.tasks_size());
  std::vector<std::pair<TaskId, TaskState>> up_to_date;
  status.tasks_of_epoch = {};
  for (const Planned::Task& planned : plan.tasks()) {
    const auto known = earlier.extract(planned.name());
    const TaskId id = tasks.add(known ? std::move(known.mapped()) : TaskStatus{.name = planned.name()});
    TaskStatus& task = tasks[id];
    const RerunDecision::Kind rerun_decision =
        enum_up_to(RerunDecision::Kind::up_to_date, planned.rerun_decision());
    const TaskState in_journal = task.has_result ? TaskState::succeeded : task.state;
    const TaskState end = planned.has_state() ? enum_up_to(TaskState::skipped, planned.state()) : in_journal;
    require_fit(rerun_decision != RerunDecision::Kind::up_to_date || has_ended(end));
    task.state = TaskState::pending;
    task.blocked_by.reset();
    task.fingerprint = {planned.definition(), planned.inputs()};
    task.has_result = rerun_decision != RerunDecision::Kind::runs && end == TaskState::succeeded;
    task.iterations_done = static_cast<int>(planned.iterations_done());
    task.is_expanded = planned.is_expanded();
    if (!task.has_result || !planned.expansion_input().empty())
      task.expansion_input.assign(planned.expansion_input().begin(), planned.expansion_input().end());
    if (rerun_decision == RerunDecision::Kind::up_to_date) {
      if (task.attempts.empty()) task.predicted = {};
      up_to_date.emplace_back(id, end);
      continue;
    }
    task.rerun_reason = planned.reason();
    task.predicted = slot_of(planned, status);
    status.tasks_of_epoch.add(id);
  }
  status.set_tasks(std::move(tasks));
  for (const auto& [task, end] : up_to_date) status.set_state(task, end);
}

}  // namespace

Slot slot_of(const Planned::Task& planned, const RunStatus& status) {
  return {id_in(status.nodes, planned.node()), status.epoch_start + Seconds(planned.start()),
          status.epoch_start + Seconds(planned.end())};
}

void apply_creation(const Created& created, RunStatus& status) {
  status.was_handed_on = created.is_handover() || (status.was_handed_on && status.state == RunState::running);
  if (created.is_handover()) {
    status.state = RunState::pending;
    status.incidents.push_back(
        {status.elapsed, fmt::format("job {} was near its time limit", status.job_id)});
  }
  for (TaskStatus& task : status.tasks) {
    if (status.was_handed_on) break;
    task.failures = 0;
    task.has_failed_for_good = false;
  }
  const std::size_t earlier_incidents = status.incidents.size();
  close_epoch(status);
  if (created.round() != 0) {
    status.rounds.push_back(created.round());
    status.epoch_of_round = status.epoch + 1;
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

void apply_opened(const Opened& opened, RunStatus& status) {
  close_epoch(status);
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

void apply_plan(const Planned& plan, RunStatus& status) {
  constexpr double kLatestUnixTime = 9e9;
  const Seconds time_zero = Seconds(plan.unix_time()) - status.epoch_start;
  require_fit(std::abs(time_zero.count()) < kLatestUnixTime);
  status.started = std::chrono::system_clock::time_point(
      std::chrono::duration_cast<std::chrono::system_clock::duration>(time_zero));
  status.set_forecast(status.epoch_start + Seconds(plan.makespan()));
  apply_plan_cost(plan, status.cost(), status);
  status.shape = {};
  if (!std::exchange(status.is_planned, true)) {
    status.algorithm = plan.algorithm();
    status.predicted_makespan = status.forecast;
    status.caveats.assign(plan.caveats().begin(), plan.caveats().end());
    if (plan.has_low_makespan())
      status.predicted_range = {Seconds(plan.low_makespan()), Seconds(plan.high_makespan())};
    status.basis = plan.basis();
    status.lower_bound = Seconds(plan.lower_bound());
    status.startup = Seconds(plan.startup_seconds());
  }
  renew_tasks(plan, renew_nodes(plan, status), status);
}

}  // namespace weft::journal
