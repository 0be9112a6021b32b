#include "runtime/journal/attempt_records.hpp"

#include "planner/status/saved_work.hpp"
#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/journal/fitting.hpp"

namespace weft::journal {
namespace {

TaskId running_task(std::uint32_t number, const RunStatus& status) {
  const TaskId task = task_numbered(number, status);
  const std::vector<AttemptStatus>& attempts = status.tasks[task].attempts;
  require_fit(!attempts.empty() && !attempts.back().end);
  return task;
}

}  // namespace

Record start_record(const StartAttempt& start, bool is_job) {
  Record record;
  AttemptStarted& started = *record.mutable_attempt_started();
  started.set_task(index_of(start.attempt.task));
  started.set_attempt(start.attempt.number);
  started.set_node(index_of(start.node));
  started.set_is_job(is_job);
  if (start.iteration > 1) started.set_iteration(start.iteration);
  for (const NodeId partner : start.partners) started.add_partners(index_of(partner));
  return record;
}

void apply_start(const AttemptStarted& start, RunStatus& status) {
  const TaskId task = task_numbered(start.task(), status);
  if (start.has_survived()) status.crashes_without_progress = 0;
  if (std::vector<AttemptStatus>& attempts = status.tasks[task].attempts;
      start.is_inherited() && !attempts.empty() && attempts.back().cause == kCoordinatorLost) {
    static_cast<AttemptResult&>(attempts.back()) = {.start = attempts.back().start};
    status.tasks[task].iterations_done = attempts.back().iteration - 1;
    return status.set_state(task, TaskState::running);
  }
  AttemptStatus attempt;
  attempt.node = node_numbered(start.node(), status);
  if (const auto allocation = status.nodes_of_epoch[NodeId{start.node()}].allocation) {
    attempt.further_node = NodeId{start.node()};
    attempt.job_id = status.allocations[*allocation].job_id;
  }
  attempt.start = status.elapsed;
  attempt.epoch = status.epoch;
  attempt.log_task = start.task();
  attempt.log_attempt = start.attempt();
  attempt.time_zero = status.started.value_or(std::chrono::system_clock::time_point()).time_since_epoch();
  attempt.iteration = static_cast<int>(std::max(start.iteration(), 1U));
  attempt.is_job = start.is_job();
  for (const std::uint32_t partner : start.partners())
    attempt.partners.push_back(node_numbered(partner, status));
  status.tasks[task].iterations_done = attempt.iteration - 1;
  status.tasks[task].attempts.push_back(std::move(attempt));
  if (!start.is_job()) status.set_state(task, TaskState::running);
}

Record job_record(TaskId task, const std::string& job_id, const std::string& node,
                  const std::string& incident) {
  Record record;
  JobChanged& change = *record.mutable_job_changed();
  change.set_task(index_of(task));
  change.set_job_id(job_id);
  change.set_node(node);
  change.set_incident(incident);
  return record;
}

void apply_job_change(const JobChanged& change, RunStatus& status) {
  const TaskId task = running_task(change.task(), status);
  AttemptStatus& attempt = status.tasks[task].attempts.back();
  attempt.job_id = change.job_id();
  if (!change.incident().empty()) status.incidents.push_back({status.elapsed, change.incident()});
  if (change.node().empty()) return;
  const NodeId node = status.node_named(change.node(), NodeStatus::Kind::own);
  if (std::exchange(attempt.node, node) != node) attempt.partners.clear();
  attempt.start = status.elapsed;
  status.set_state(task, TaskState::running);
}

Record incident_record(std::string text) {
  Record record;
  record.set_incident(std::move(text));
  return record;
}

Record end_record(AttemptEnded ended) {
  Record record;
  *record.mutable_attempt_ended() = std::move(ended);
  return record;
}

void apply_end(const AttemptEnded& ended, RunStatus& status) {
  require_fit(outcome_numbered(ended.outcome()).has_value());
  const TaskId id = running_task(ended.task(), status);
  TaskStatus& task = status.tasks[id];
  AttemptStatus& attempt = task.attempts.back();
  static_cast<AttemptResult&>(attempt) = result_of(ended, status.epoch_start, attempt.start, status.elapsed);
  status.set_state(id, TaskState::pending);
  if (is_failure(attempt.outcome)) ++task.failures;
  // An incident stays in sight after a later attempt has succeeded.
  if (attempt.outcome == Outcome::out_of_memory || attempt.outcome == Outcome::crowded_out)
    status.incidents.push_back(
        {status.elapsed, task.name + " on " + status.nodes[attempt.node].name + ": " + attempt.cause});
  if (ends_in_checkpoint(attempt))
    status.incidents.push_back({status.elapsed, task.name + " saved a checkpoint on " +
                                                    status.nodes[attempt.node].name + ": " + attempt.cause});
  if (completes_iteration(attempt.outcome)) task.iterations_done = attempt.iteration;
  if (attempt.outcome == Outcome::again) task.failures = status.crashes_without_progress = 0;
  if (attempt.has_new_checkpoint) status.crashes_without_progress = 0;
  if (attempt.succeeded() && !std::exchange(task.has_result, true)) status.crashes_without_progress = 0;
}

Record return_record(TaskId task) {
  Record record;
  record.set_attempt_returned(index_of(task));
  return record;
}

void apply_return(std::uint32_t task_number, RunStatus& status) {
  const TaskId task = running_task(task_number, status);
  status.tasks[task].attempts.pop_back();
  status.set_state(task, TaskState::pending);
}

}  // namespace weft::journal
