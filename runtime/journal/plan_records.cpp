#include "runtime/journal/plan_records.hpp"

#include <algorithm>
#include <unordered_map>

#include "planner/status/saved_work.hpp"
#include "runtime/journal/fitting.hpp"
#include "runtime/journal/plan_costs.hpp"
#include "runtime/resume/rerun_decision.hpp"

namespace weft::journal {
namespace {

/// A task that is planned for a further job has only its partition so far.
NodeId planned_node(std::uint32_t number, RunStatus& status) {
  const NodeOfEpoch& node = status.nodes_of_epoch[id_in(status.nodes_of_epoch, number)];
  if (node.partition.empty()) return node_numbered(number, status);
  const NodeId id = status.node_named("partition " + node.partition, NodeStatus::Kind::partition);
  status.nodes[id].cores = node.cores;
  status.nodes[id].speed = node.speed;
  return id;
}

Slot slot_of(const Planned::Task& planned, RunStatus& status) {
  return {planned_node(planned.node(), status), status.epoch_start + Seconds(planned.start()),
          status.epoch_start + Seconds(planned.end())};
}

/// Puts the plan's nodes first, and returns the new id of each earlier node.
PerNode<NodeId> renew_nodes(const Planned& plan, RunStatus& status) {
  PerNode<NodeStatus> nodes;
  std::unordered_map<std::string_view, NodeId> by_name;
  status.nodes_of_epoch = {};
  for (const Planned::Node& node : plan.nodes()) {
    const NodeId id = status.nodes_of_epoch.add({node.partition(), node.cores(), node.speed()});
    if (!node.partition().empty()) continue;
    status.nodes_of_epoch[id].host = nodes.add({node.name(), node.cores(), node.speed(), node.pid()});
    by_name.emplace(node.name(), static_cast<NodeId>(nodes.size() - 1));
  }
  PerNode<NodeId> new_ids;
  for (NodeStatus& node : status.nodes) {
    node.is_former = true;
    new_ids.add(node.kind == NodeStatus::Kind::own && by_name.contains(node.name) ? by_name.at(node.name)
                                                                                  : nodes.add(node));
  }
  status.nodes = std::move(nodes);
  for (TransferStatus& transfer : status.transfers)
    std::tie(transfer.from, transfer.to) = std::pair(new_ids[transfer.from], new_ids[transfer.to]);
  for (AllocationStatus& allocation : status.allocations) {
    for (NodeId& node : allocation.nodes) node = new_ids[node];
  }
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

/// A task that ran in an earlier job of the run keeps the reason why it did.
std::string reason_of(const Planned::Task& planned, RerunDecision::Kind decision, const TaskStatus& task,
                      TaskState in_journal) {
  const bool keeps = decision == RerunDecision::Kind::up_to_date && planned.reason().empty() &&
                     in_journal != TaskState::skipped;
  return keeps ? task.rerun_reason : planned.reason();
}

/// A later coordinator plans as if no task had begun and no job had been asked for. That is not so after a
/// takeover, or for a task that goes on from a checkpoint, so those tasks keep their predictions.
Slot prediction_for(const TaskStatus& task, const Planned::Task& planned, bool is_takeover,
                    RunStatus& status) {
  const bool keeps = (is_takeover && task.predicted.end.count() > 0) ||
                     std::ranges::any_of(task.attempts, ends_in_checkpoint);
  return keeps ? task.predicted : slot_of(planned, status);
}

void renew_tasks(const Planned& plan, const PerNode<NodeId>& new_node_ids, bool is_takeover,
                 RunStatus& status) {
  std::unordered_map<std::string, TaskStatus> earlier;
  for (TaskStatus& task : status.tasks.with_placeholders()) {
    renumber_nodes(new_node_ids, task);
    earlier[task.name] = std::move(task);
  }

  PerTask<TaskStatus> tasks;
  tasks.reserve(plan.tasks_size());
  std::vector<std::pair<TaskId, TaskState>> up_to_date;
  std::vector<TaskId> placeholders;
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
    if (planned.starts_over() && !task.has_failed_for_good) task.failures = 0;
    if (planned.is_expanded()) placeholders.push_back(id);
    if (!task.has_result || !planned.expansion_input().empty())
      task.expansion_input.assign(planned.expansion_input().begin(), planned.expansion_input().end());
    // A task that was left out has a reason too.
    task.rerun_reason = reason_of(planned, rerun_decision, task, in_journal);
    if (rerun_decision == RerunDecision::Kind::up_to_date) {
      if (task.attempts.empty()) task.predicted = {};
      up_to_date.emplace_back(id, end);
      continue;
    }
    task.predicted = prediction_for(task, planned, is_takeover, status);
    status.tasks_of_epoch.add(id);
  }
  status.set_tasks(std::move(tasks));
  for (const TaskId task : placeholders) status.make_placeholder(task);
  for (const auto& [task, end] : up_to_date) status.set_state(task, end);
}

AttemptStatus& expansion_input_attempt(TaskStatus& task) {
  require_fit(!task.attempts.empty() && task.attempts.back().outcome == Outcome::has_read);
  return task.attempts.back();
}

}  // namespace

void apply_plan(const Planned& plan, RunStatus& status) {
  constexpr double kLatestUnixTime = 9e9;
  const bool is_takeover = status.started.has_value();
  // The run's clock has gone on while this coordinator took the agents over.
  if (status.started)
    status.epoch_start = status.elapsed =
        later(status.elapsed, Seconds(plan.unix_time()) - status.started->time_since_epoch());
  const Seconds time_zero = Seconds(plan.unix_time()) - status.epoch_start;
  require_fit(std::abs(time_zero.count()) < kLatestUnixTime);
  status.started = std::chrono::system_clock::time_point(
      std::chrono::duration_cast<std::chrono::system_clock::duration>(time_zero));
  if (!is_takeover) status.set_forecast(status.epoch_start + Seconds(plan.makespan()));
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
  renew_tasks(plan, renew_nodes(plan, status), is_takeover, status);
}

void apply_growth(const Grown& grown, RunStatus& status) {
  for (const Grown::Expanded& expanded : grown.expanded()) {
    const TaskId id = task_numbered(expanded.task(), status);
    TaskStatus& task = status.tasks[id];
    task.name = expanded.name();
    status.make_placeholder(id);
    if (expanded.expansion_input().empty()) continue;
    expansion_input_attempt(task).outcome = Outcome::success;
    task.has_result = true;
    task.expansion_input.assign(expanded.expansion_input().begin(), expanded.expansion_input().end());
  }
  for (const Planned::Task& planned : grown.tasks()) {
    status.tasks_of_epoch.add(status.add_task({.name = planned.name(),
                                               .predicted = slot_of(planned, status),
                                               .fingerprint = {planned.definition(), planned.inputs()}}));
  }
}

Record refusal_record(TaskId task, Outcome outcome, const std::string& cause) {
  Record record;
  ExpansionInputRefused& refused = *record.mutable_expansion_input_refused();
  refused.set_task(index_of(task));
  refused.set_outcome(static_cast<std::uint32_t>(outcome));
  refused.set_cause(cause);
  return record;
}

void apply_refusal(const ExpansionInputRefused& refused, RunStatus& status) {
  AttemptStatus& attempt = expansion_input_attempt(status.tasks[task_numbered(refused.task(), status)]);
  attempt.outcome = outcome_numbered(refused.outcome()).value_or(Outcome::success);
  require_fit(attempt.outcome != Outcome::success);
  attempt.cause = refused.cause();
  if (attempt.outcome == Outcome::declined) attempt.notes.push_back("it was skipped, as " + refused.cause());
}

Record replan_record(const Replan& replan) {
  Record record;
  Replanned& replanned = *record.mutable_replanned();
  replanned.set_reason(replan.reason);
  replanned.set_moved(replan.moved);
  replanned.set_forecast(replan.forecast.count());
  return record;
}

void apply_replan(const Replanned& replanned, RunStatus& status) {
  status.replans.push_back({status.elapsed, replanned.reason(), replanned.moved(),
                            status.epoch_start + Seconds(replanned.forecast())});
}

Record forecast_record(Seconds makespan) {
  Record record;
  record.set_forecast(makespan.count());
  return record;
}

void apply_forecast(double makespan, RunStatus& status) {
  status.set_forecast(status.epoch_start + Seconds(makespan));
}

}  // namespace weft::journal
