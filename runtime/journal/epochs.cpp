#include "weft/journal/epochs.hpp"

#include <unordered_map>

#include <fmt/core.h>

#include "weft/journal/deals.hpp"
#include "weft/journal/fitting.hpp"
#include "weft/resume/verdicts.hpp"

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

void renew_tasks(const Planned& plan, const PerNode<NodeId>& new_node_ids, RunStatus& status) {
  std::unordered_map<std::string, TaskStatus> earlier;
  for (TaskStatus& task : status.tasks) {
    task.predicted.node = new_node_ids[task.predicted.node];
    for (AttemptStatus& attempt : task.attempts) {
      attempt.node = new_node_ids[attempt.node];
      for (NodeId& partner : attempt.partners) partner = new_node_ids[partner];
    }
    earlier[task.name] = std::move(task);
  }

  PerTask<TaskStatus> tasks;
  tasks.reserve(plan.tasks_size());
  std::vector<std::pair<TaskId, TaskState>> standing;
  status.tasks_of_epoch = {};
  for (const Planned::Task& planned : plan.tasks()) {
    const auto known = earlier.extract(planned.name());
    const TaskId id = tasks.add(known ? std::move(known.mapped()) : TaskStatus{.name = planned.name()});
    TaskStatus& task = tasks[id];
    const Verdict::Kind verdict = enum_up_to(Verdict::Kind::stands, planned.verdict());
    const TaskState end = task.has_result ? TaskState::succeeded : task.state;
    require_fit(verdict == Verdict::Kind::runs || task.has_result ||
                (verdict == Verdict::Kind::stands && has_ended(end) && end != TaskState::succeeded));
    task.state = TaskState::pending;
    task.blocked_by.reset();
    task.fingerprint = {planned.definition(), planned.inputs()};
    task.has_result &= verdict != Verdict::Kind::runs;
    task.turns_done = static_cast<int>(planned.turns_done());
    task.is_spent = planned.is_spent();
    if (!task.has_result) task.reading.clear();
    if (verdict == Verdict::Kind::stands) {
      standing.emplace_back(id, end);
      continue;
    }
    task.rerun_reason = planned.reason();
    task.predicted = slot_of(planned, status);
    status.tasks_of_epoch.add(id);
  }
  status.set_tasks(std::move(tasks));
  for (const auto& [task, end] : standing) status.set_state(task, end);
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
  close_epoch(status);
  status.state = RunState::pending;
  status.name = created.name();
  status.workflow_file = created.workflow_file();
  status.submitted = created.has_predicted_makespan();
  status.submitted_at = status.submitted && created.unix_time() > 0
                            ? std::optional(Seconds(created.unix_time()))
                            : std::nullopt;
  if (status.submitted && status.tasks.empty())
    status.predicted_makespan = Seconds(created.predicted_makespan());
}

void apply_opening(const Opened& opened, RunStatus& status) {
  close_epoch(status);
  status.state = RunState::running;
  status.job_id = opened.job_id();
  status.host = opened.host();
  status.pid = opened.pid();
  if (const auto since = std::exchange(status.submitted_at, std::nullopt))
    status.queue_wait =
        status.queue_wait.value_or(Seconds{0}) + later(Seconds(opened.unix_time()) - *since, Seconds{0});
  if (++status.epoch == 1) return;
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
  status.shape = {};
  apply_deal(plan, status);
  if (status.tasks.empty()) {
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
