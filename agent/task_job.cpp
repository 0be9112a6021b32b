#include <cerrno>

#include "agent/agent.hpp"
#include "agent/task/running_task.hpp"
#include "agent/transfer/saved_files.hpp"
#include "base/os/process_tree.hpp"
#include "base/os/scratch_folder.hpp"
#include "base/os/signals.hpp"
#include "runtime/wire/sockets.hpp"
#include "runtime/wire/task_job_files.hpp"
#include "weft/model/costs.hpp"

namespace weft::agent {
namespace {

/// Gives the time at which the task must have saved its state, unless its script's own --signal comes first.
Seconds deadline_for(const wire::StartTask& task, const std::function<Seconds()>& time_left_in_job) {
  constexpr Seconds kToReport{8};
  constexpr Seconds kSlurmsRounding{60};
  const Seconds left = task.has_checkpoint() ? time_left_in_job() : kNever;
  const bool times_out = task.checkpoint().is_only_for_time_limit() && task.timeout_seconds() > 0 &&
                         Seconds(task.timeout_seconds()) <= left + kSlurmsRounding;
  return times_out ? kNever : left - kToReport;
}

/// A task that got nowhere in a whole job would do no better in another.
void judge_checkpoint(wire::AttemptReport& report) {
  if (outcome_of(report.ended()) != Outcome::stopped) return;
  report.set_needs_another_job(report.ended().has_new_checkpoint());
  if (!report.needs_another_job())
    set_outcome(*report.mutable_ended(), Outcome::timeout,
                "its job's time ran out, and it saved no new checkpoint under updates");
}

void take_signals(os::SignalQueue& signals, RunningTask& task) {
  if (signals.take_stop_request()) task.stop();
  for (const int signal : signals.take_user_signals()) task.pass_on(signal);
  while (const auto exit = os::reap_child()) {
    if (exit->pid == task.pid()) task.on_exit(*exit);
  }
}

wire::AttemptReport run_to_its_end(RunningTask& task, os::SignalQueue& signals, const os::Path& order,
                                   Seconds deadline) {
  constexpr Seconds kOrderPollInterval{5};
  const Seconds grace = sooner(Seconds(task.order().checkpoint().grace_seconds()), deadline / 2);
  const os::Stopwatch age;
  bool is_out_of_time = false;
  for (os::Stopwatch since_check;;) {
    std::vector<int> descriptors{signals.descriptor()};
    if (task.output_descriptor() >= 0) descriptors.push_back(task.output_descriptor());
    const Seconds until_saving = is_out_of_time ? kNever : deadline - grace - age.elapsed();
    wire::wait_for_input({}, descriptors,
                         std::min({task.time_to_deadline(), kOrderPollInterval, until_saving}));
    task.read_output();
    take_signals(signals, task);
    if (age.elapsed() >= deadline - grace && !std::exchange(is_out_of_time, true))
      task.stop_for_time_limit(grace);
    if (since_check.elapsed() >= kOrderPollInterval) {
      if (!os::exists_after_refresh(order) && errno == ENOENT) task.stop();
      since_check.restart();
    }
    auto report = task.advance();
    if (!report) continue;
    if (is_out_of_time) judge_checkpoint(*report);
    return std::move(*report);
  }
}

}  // namespace

void run_task_job(const Grant& grant, const os::Path& order,
                  const std::function<Seconds()>& time_left_in_job) {
  os::SignalQueue signals;
  os::adopt_orphans();
  wire::TaskJob job;
  os::exists_after_refresh(order);
  if (!job.ParseFromString(os::read_file(order)) || !job.has_task())
    throw std::runtime_error(order.native() + " is damaged");
  const wire::RunPlaces& run = job.run();
  os::replace_file(os::Path(order).replace_extension(wire::kBeganExtension), grant.node);

  const os::ScratchFolder local(run.local_parent().empty() ? grant.scratch.native() : run.local_parent());
  const Topology topology;
  Lease lease;
  NodeContext node{{grant, run, local.path()},
                   {topology, false},
                   std::make_shared<OutputLogWriter>(output_log_path(
                       run.output_folder(), OutputSource{job.task().task(), job.task().attempt()})),
                   std::make_unique<MemoryWatch>(grant.node),
                   &lease,
                   std::make_unique<SharedFiles>(run.workflow_folder(), local.path(), run.store(), [&order] {
                     // The coordinator removes the order when it gives the attempt up.
                     if (!os::exists_after_refresh(order)) os::throw_errno("its run has given it up");
                   })};
  node.clock.advance_to(0);
  const Seconds deadline = deadline_for(job.task(), time_left_in_job);
  RunningTask task(job.task(), node);
  wire::AttemptReport report = run_to_its_end(task, signals, order, deadline);
  os::kill_descendants();
  const Outcome outcome = outcome_of(report.ended());
  const std::string trouble = outcome == Outcome::success || outcome == Outcome::again
                                  ? node.environment.saved_files().save(job.task().saved_outputs())
                                  : "";
  if (!trouble.empty()) set_outcome(*report.mutable_ended(), Outcome::missing_output, trouble);
  os::replace_file(os::Path(order).replace_extension(wire::kEndedExtension), report.SerializeAsString());
}

}  // namespace weft::agent
