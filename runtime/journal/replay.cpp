#include "weft/journal/replay.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "records.pb.h"
#include "weft/journal/framing.hpp"
#include "weft/journal/writer_lock.hpp"
#include "weft/model/input_error.hpp"

namespace weft::journal {
namespace {

void require_fit(bool fits) {
  if (!fits) throw InputError("a record does not fit the ones before it");
}

template <class Id, class T>
Id id_in(const IdVector<Id, T>& items, std::uint32_t index) {
  require_fit(items.contains(Id{index}));
  return Id{index};
}

template <class Enum>
Enum enum_up_to(Enum last, std::uint32_t number) {
  require_fit(number <= static_cast<std::uint32_t>(last));
  return static_cast<Enum>(number);
}

void apply_plan(const Planned& plan, RunStatus& status) {
  status.algorithm = plan.algorithm();
  status.predicted_makespan = status.forecast = Seconds(plan.makespan());
  status.caveats.assign(plan.caveats().begin(), plan.caveats().end());
  if (plan.has_low_makespan())
    status.predicted_range = {Seconds(plan.low_makespan()), Seconds(plan.high_makespan())};
  status.basis = plan.basis();
  status.startup = Seconds(plan.startup_seconds());
  status.started = std::chrono::system_clock::time_point(
      std::chrono::duration_cast<std::chrono::system_clock::duration>(Seconds(plan.unix_time())));
  for (const Planned::Node& node : plan.nodes())
    status.nodes.add({node.name(), node.cores(), node.speed(), node.pid()});
  PerTask<TaskStatus> tasks;
  for (const Planned::Task& task : plan.tasks()) {
    tasks.add({.name = task.name(),
               .predicted = {id_in(status.nodes, task.node()), Seconds(task.start()), Seconds(task.end())}});
  }
  status.set_tasks(std::move(tasks));
}

void apply_start(const AttemptStarted& start, RunStatus& status) {
  const TaskId task = id_in(status.tasks, start.task());
  status.tasks[task].attempts.push_back({.node = id_in(status.nodes, start.node()), .start = status.elapsed});
  status.set_state(task, TaskState::running);
}

void apply_end(const AttemptEnded& end, RunStatus& status) {
  const TaskId task = id_in(status.tasks, end.task());
  require_fit(!status.tasks[task].attempts.empty());
  AttemptStatus& attempt = status.tasks[task].attempts.back();
  if (end.has_start()) attempt.start = Seconds(end.start());
  attempt.end = end.has_end() ? Seconds(end.end()) : status.elapsed;
  attempt.cpu_time = Seconds(end.cpu_seconds());
  attempt.hindered = Seconds(end.hindered_seconds());
  attempt.peak_memory = {end.peak_memory_bytes()};
  for (const std::int64_t size : end.output_sizes()) attempt.output_sizes.push_back({size});
  attempt.outcome = enum_up_to(Outcome::missing_input, end.outcome());
  if (end.has_exit_code()) attempt.exit_code = end.exit_code();
  attempt.cause = end.cause();
  attempt.output_tail = end.output_tail();
  attempt.notes.assign(end.notes().begin(), end.notes().end());
  attempt.log_start = end.log_start();
  if (end.has_log_end()) attempt.log_end = end.log_end();
  status.set_state(task, TaskState::pending);
}

void apply_return(TaskId task, RunStatus& status) {
  require_fit(!status.tasks[task].attempts.empty());
  status.tasks[task].attempts.pop_back();
  status.set_state(task, TaskState::pending);
}

void apply_settlement(const TaskSettled& settled, RunStatus& status) {
  const TaskId task = id_in(status.tasks, settled.task());
  status.set_state(task, enum_up_to(TaskState::cancelled, settled.state()));
  if (settled.has_blocked_by()) status.tasks[task].blocked_by = id_in(status.tasks, settled.blocked_by());
}

}  // namespace

void apply_record(const Record& record, RunStatus& status) {
  status.elapsed = Seconds(record.time());
  switch (record.event_case()) {
    case Record::kCreated:
      status.name = record.created().name();
      status.submitted = record.created().has_predicted_makespan();
      if (status.submitted) {
        status.predicted_makespan = Seconds(record.created().predicted_makespan());
      }
      break;
    case Record::kOpened:
      status.state = RunState::running;
      status.job_id = record.opened().job_id();
      status.host = record.opened().host();
      status.pid = record.opened().pid();
      break;
    case Record::kPlanned:
      apply_plan(record.planned(), status);
      break;
    case Record::kAttemptStarted:
      apply_start(record.attempt_started(), status);
      break;
    case Record::kAttemptEnded:
      apply_end(record.attempt_ended(), status);
      break;
    case Record::kTaskSettled:
      apply_settlement(record.task_settled(), status);
      break;
    case Record::kForecast:
      status.forecast = Seconds(record.forecast());
      break;
    case Record::kAttemptReturned:
      apply_return(id_in(status.tasks, record.attempt_returned()), status);
      break;
    case Record::kReplanned:
      status.replans.push_back({status.elapsed, record.replanned().reason(), record.replanned().moved(),
                                Seconds(record.replanned().forecast())});
      break;
    case Record::kTransferred:
      ++status.transfers;
      status.transferred.count += record.transferred().bytes();
      break;
    case Record::kNodeLost:
      status.nodes[id_in(status.nodes, record.node_lost())].lost = true;
      break;
    case Record::kEnded:
      status.close(enum_up_to(RunState::interrupted, record.ended().state()), record.ended().reason());
      if (status.started) status.makespan = status.elapsed;
      break;
    case Record::EVENT_NOT_SET:  // a kind of record from a later weft
      break;
  }
}

RunStatus read_status(const os::Path& journal, bool known_alive) {
  const os::Fd file = os::open_file(journal, O_RDONLY);
  // Asked before and after, so that a writer that ends or starts meanwhile is not taken for dead.
  const bool had_writer = known_alive || may_have_writer(file);
  const std::string bytes = os::read_file(journal);
  RunStatus status;
  try {
    Record record;
    read_frames(bytes, [&](std::string_view encoded) {
      require_fit(record.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())));
      apply_record(record, status);
    });
  } catch (const InputError& damage) {
    throw InputError(fmt::format("cannot read {}: {}", journal.native(), damage.what()));
  }
  if (status.state != RunState::running) return status;
  if (!had_writer && !may_have_writer(file)) {
    status.close(RunState::interrupted,
                 fmt::format("its coordinator on {} ended without a word", status.host));
  } else if (status.started) {
    status.elapsed = std::max<Seconds>(status.elapsed, std::chrono::system_clock::now() - *status.started);
  }
  return status;
}

}  // namespace weft::journal
