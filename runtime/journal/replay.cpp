#include "runtime/journal/replay.hpp"

#include "runtime/journal/epochs.hpp"
#include "runtime/journal/fitting.hpp"
#include "runtime/journal/framing.hpp"
#include "runtime/journal/records.pb.h"
#include "runtime/journal/shapes.hpp"

namespace weft::journal {
namespace {

TaskId task_numbered(std::uint32_t number, const RunStatus& status) {
  return status.tasks_of_epoch[id_in(status.tasks_of_epoch, number)];
}

TaskId running_task(std::uint32_t number, const RunStatus& status) {
  const TaskId task = task_numbered(number, status);
  const std::vector<AttemptStatus>& attempts = status.tasks[task].attempts;
  require_fit(!attempts.empty() && !attempts.back().end);
  return task;
}

void apply_start(const AttemptStarted& start, RunStatus& status) {
  const TaskId task = task_numbered(start.task(), status);
  status.tasks[task].attempts.push_back(
      {.node = id_in(status.nodes, start.node()),
       .start = status.elapsed,
       .epoch = status.epoch,
       .log_task = start.task(),
       .log_attempt = start.attempt(),
       .time_zero = status.started.value_or(std::chrono::system_clock::time_point()).time_since_epoch(),
       .iteration = static_cast<int>(std::max(start.iteration(), 1U)),
       .is_job = start.is_job()});
  status.tasks[task].iterations_done = status.tasks[task].attempts.back().iteration - 1;
  for (const std::uint32_t partner : start.partners())
    status.tasks[task].attempts.back().partners.push_back(id_in(status.nodes, partner));
  if (!start.is_job()) status.set_state(task, TaskState::running);
}

void apply_job_change(const JobChanged& change, RunStatus& status) {
  const TaskId task = running_task(change.task(), status);
  AttemptStatus& attempt = status.tasks[task].attempts.back();
  attempt.job_id = change.job_id();
  if (!change.incident().empty()) status.incidents.push_back({status.elapsed, change.incident()});
  if (change.node().empty()) return;
  const auto known = std::ranges::find(status.nodes, change.node(), &NodeStatus::name);
  const NodeId node = known == status.nodes.end()
                          ? status.nodes.add({.name = change.node(), .is_former = true})
                          : static_cast<NodeId>(known - status.nodes.begin());
  if (std::exchange(attempt.node, node) != node) attempt.partners.clear();
  attempt.start = status.elapsed;
  status.set_state(task, TaskState::running);
}

void apply_end(const AttemptEnded& end, RunStatus& status) {
  const TaskId task = running_task(end.task(), status);
  AttemptStatus& attempt = status.tasks[task].attempts.back();
  if (end.has_start()) attempt.start = status.epoch_start + Seconds(end.start());
  attempt.end = end.has_end() ? status.epoch_start + Seconds(end.end()) : status.elapsed;
  attempt.cpu_time = Seconds(end.cpu_seconds());
  attempt.hindered = Seconds(end.hindered_seconds());
  attempt.peak_memory = {end.peak_memory_bytes()};
  for (const std::int64_t size : end.output_sizes()) attempt.output_sizes.push_back({size});
  attempt.outcome = enum_up_to(Outcome::refused, end.outcome());
  attempt.setup_time = Seconds(end.setup_seconds());
  if (end.has_exit_code()) attempt.exit_code = end.exit_code();
  attempt.cause = end.cause();
  attempt.output_tail = end.output_tail();
  attempt.notes.assign(end.notes().begin(), end.notes().end());
  attempt.log_start = end.log_start();
  if (end.has_log_end()) attempt.log_end = end.log_end();
  status.set_state(task, TaskState::pending);
  if (is_failure(attempt.outcome)) ++status.tasks[task].failures;
  if (attempt.outcome == Outcome::again || attempt.outcome == Outcome::out_of_iterations)
    status.tasks[task].iterations_done = attempt.iteration;
  if (attempt.outcome == Outcome::again) status.tasks[task].failures = status.crashes_without_progress = 0;
  if (!attempt.succeeded()) return;
  if (!std::exchange(status.tasks[task].has_result, true)) status.crashes_without_progress = 0;
}

void apply_return(TaskId task, RunStatus& status) {
  status.tasks[task].attempts.pop_back();
  status.set_state(task, TaskState::pending);
}

void apply_finish(const TaskFinished& settled, RunStatus& status) {
  const TaskId task = task_numbered(settled.task(), status);
  const TaskState state = enum_up_to(TaskState::skipped, settled.state());
  require_fit(state != TaskState::succeeded || status.tasks[task].has_result);
  status.set_state(task, state);
  status.tasks[task].has_failed_for_good = state == TaskState::failed;
  if (settled.has_blocked_by()) status.tasks[task].blocked_by = task_numbered(settled.blocked_by(), status);
  // Its lost file came back before it could start again.
  if (std::exchange(status.tasks[task].was_reopened, false) && state == TaskState::succeeded &&
      status.tasks[task].attempts.size() == 1)
    status.tasks[task].rerun_reason.clear();
}

AttemptStatus& expansion_input_attempt(TaskStatus& task) {
  require_fit(!task.attempts.empty() && task.attempts.back().outcome == Outcome::has_read);
  return task.attempts.back();
}

void apply_growth(const Grown& grown, RunStatus& status) {
  for (const Grown::Expanded& spent : grown.expanded()) {
    const TaskId id = task_numbered(spent.task(), status);
    TaskStatus& task = status.tasks[id];
    task.name = spent.name();
    status.spend(id);
    if (spent.expansion_input().empty()) continue;
    expansion_input_attempt(task).outcome = Outcome::success;
    task.has_result = true;
    task.expansion_input.assign(spent.expansion_input().begin(), spent.expansion_input().end());
  }
  for (const Planned::Task& planned : grown.tasks()) {
    status.tasks_of_epoch.add(status.add_task({.name = planned.name(),
                                               .predicted = slot_of(planned, status),
                                               .fingerprint = {planned.definition(), planned.inputs()}}));
  }
}

void apply_refusal(const ExpansionInputRefused& refused, RunStatus& status) {
  AttemptStatus& attempt = expansion_input_attempt(status.tasks[task_numbered(refused.task(), status)]);
  attempt.outcome = enum_up_to(Outcome::bad_workflow, refused.outcome());
  require_fit(attempt.outcome != Outcome::success);
  attempt.cause = refused.cause();
  if (attempt.outcome == Outcome::declined) attempt.notes.push_back("it was skipped, as " + refused.cause());
}

void apply_check(const TaskChecked& checked, RunStatus& status) {
  TaskStatus& task = status.tasks[task_numbered(checked.task(), status)];
  task.has_result |= checked.is_up_to_date();
  task.rerun_reason = checked.reason();
}

void apply_reopening(const TaskReopened& reopened, RunStatus& status) {
  const TaskId task = task_numbered(reopened.task(), status);
  status.set_state(task, TaskState::pending);
  status.tasks[task].rerun_reason = reopened.reason();
  status.tasks[task].was_reopened = !status.tasks[task].attempts.empty();
}

void apply_node_change(const NodeChanged& change, RunStatus& status) {
  NodeStatus& node = status.nodes[id_in(status.nodes, change.node())];
  const NodeState state = enum_up_to(NodeState::given_back, change.state());
  node.is_former = state == NodeState::given_back;
  if (const auto holding = status.ledger.holdings.find(status.holding_of(node.name));
      node.is_former && holding != status.ledger.holdings.end())
    holding->second.end = status.elapsed;
  node.lost = state == NodeState::lost;
  node.is_quarantined = state == NodeState::quarantined;
  node.pid = change.pid();
  status.count_cores();
  status.incidents.push_back({status.elapsed, node.name + " " + change.why()});
}

void apply_transfer(const Transferred& transfer, RunStatus& status) {
  status.transfers.push_back({transfer.path(),
                              id_in(status.nodes, transfer.from()),
                              id_in(status.nodes, transfer.to()),
                              {transfer.bytes()},
                              status.elapsed - Seconds(transfer.seconds()),
                              status.elapsed});
  require_fit(!__builtin_add_overflow(status.transferred.count, transfer.bytes(), &status.transferred.count));
}

void apply_ending(const Ended& ended, RunStatus& status) {
  status.close(enum_up_to(RunState::interrupted, ended.state()), ended.reason());
  status.crashes_without_progress = 0;
  if (!status.tasks.empty()) status.makespan = status.elapsed;
}

}  // namespace

void apply_record(const Record& record, RunStatus& status) {
  if (!record.has_created() && !record.has_opened()) {
    const Seconds before = std::exchange(status.elapsed, status.epoch_start + Seconds(record.time()));
    status.core_time += (status.elapsed - before) * status.cores;
  }
  switch (record.event_case()) {
    case Record::kCreated:
      return apply_creation(record.created(), status);
    case Record::kOpened:
      return apply_opened(record.opened(), status);
    case Record::kPlanned:
      return apply_plan(record.planned(), status);
    case Record::kAttemptStarted:
      return apply_start(record.attempt_started(), status);
    case Record::kAttemptEnded:
      return apply_end(record.attempt_ended(), status);
    case Record::kAttemptReturned:
      return apply_return(running_task(record.attempt_returned(), status), status);
    case Record::kTaskFinished:
      return apply_finish(record.task_finished(), status);
    case Record::kTaskReopened:
      return apply_reopening(record.task_reopened(), status);
    case Record::kTaskChecked:
      return apply_check(record.task_checked(), status);
    case Record::kGrown:
      return apply_growth(record.grown(), status);
    case Record::kExpansionInputRefused:
      return apply_refusal(record.expansion_input_refused(), status);
    case Record::kJobChanged:
      return apply_job_change(record.job_changed(), status);
    case Record::kNodeChanged:
      return apply_node_change(record.node_changed(), status);
    case Record::kEnded:
      return apply_ending(record.ended(), status);
    case Record::kForecast:
      status.set_forecast(status.epoch_start + Seconds(record.forecast()));
      break;
    case Record::kReplanned:
      status.replans.push_back({status.elapsed, record.replanned().reason(), record.replanned().moved(),
                                status.epoch_start + Seconds(record.replanned().forecast())});
      break;
    case Record::kTransferred:
      return apply_transfer(record.transferred(), status);
    case Record::kShape:
      return apply_shape(record.shape(), status);
    case Record::kNodeLost:
      status.nodes[id_in(status.nodes, record.node_lost())].lost = true;
      break;
    case Record::EVENT_NOT_SET:  // a kind of record from a later weft
      break;
  }
}

Replayed replay(std::string_view journal) {
  Replayed replayed;
  Record record;
  replayed.whole = read_frames(journal, [&](std::string_view encoded) {
    require_fit(record.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())));
    apply_record(record, replayed.status);
  });
  return replayed;
}

}  // namespace weft::journal
