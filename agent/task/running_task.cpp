#include "agent/task/running_task.hpp"

#include <csignal>

#include <fmt/core.h>

#include "agent/task/sources.hpp"
#include "runtime/wire/order_commands.hpp"

namespace weft::agent {

RunningTask::RunningTask(wire::StartTask order, NodeContext& node)
    : order_(std::move(order)),
      node_(&node),
      report_(order_, node.clock.now(), node.log->size()),
      input_wait_(order_, node.environment),
      setup_(order_, node.setups),
      files_(order_, node.environment, *node.files),
      output_(order_, node.log),
      extension_(*node.lease, name()) {
  start_unless_waiting();
}

std::optional<wire::AttemptReport> RunningTask::advance() {
  if (stage_ == Stage::waiting && age_.elapsed() >= wake_time_) start_unless_waiting();
  if (process_) advance_process(*process_);
  if (file_work_.valid() && file_work_.wait_for(Seconds{0}) != std::future_status::timeout)
    on_file_work_ended();
  extension_.set_session(pid());
  if (stage_ != Stage::finishing || file_work_.valid() || age_.elapsed() < wake_time_) return std::nullopt;
  return report_.finish(node_->clock.now());
}

void RunningTask::on_adopted(const wire::AttemptId& id, bool has_new_clock) {
  // That thread reads the order, and writes the report.
  if (file_work_.valid()) file_work_.wait();
  order_.set_task(id.task());
  order_.set_attempt(id.attempt());
  report_.ended().set_task(id.task());
  report_.ended().set_attempt(id.attempt());
  // The journal has the start.
  if (has_new_clock) report_.ended().clear_start();
}

Seconds RunningTask::time_to_deadline() const {
  // The thread that works on files has no way to wake this one.
  constexpr Seconds kFileWorkPollInterval{0.002};
  if (process_) return process_->time_to_deadline();
  return file_work_.valid() ? kFileWorkPollInterval : wake_time_ - age_.elapsed();
}

void RunningTask::start_unless_waiting() {
  constexpr Seconds kPollInterval{0.05};
  if (input_wait_.must_wait(report_) || (!report_.has_ended_early() && setup_.must_wait(report_))) {
    wake_time_ = age_.elapsed() + kPollInterval;
  } else if (report_.has_ended_early()) {
    // An empty list tells the coordinator that no file was touched.
    report_.report().mutable_observed();
    report_.report().set_ended_in_script(order_.has_setup());
    stage_ = Stage::finishing;
  } else {
    next_stage();
  }
}

void RunningTask::next_stage() {
  try {
    while (!report_.has_ended_early() && stage_ != Stage::expansion_input) {
      stage_ = stage_after(stage_);
      if (start_stage()) return;
    }
  } catch (const std::system_error& failure) {
    report_.ended().clear_exit_code();
    report_.end_with({Outcome::could_not_start, cause_in_stage(stage_, order_, failure.what())});
  }
  finish();
}

bool RunningTask::start_stage() {
  switch (stage_) {
    case Stage::setup:
      if (!setup_.must_run()) return false;
      if (!order_.parameters().empty()) files_.read_commands();
      start_process(order_for_script(stage_, order_));
      setup_.on_started();
      return true;
    case Stage::inputs:
      files_.read_commands();
      job_id_.emplace(order_, files_.names(), node_->environment, node_->files->disk);
      return work_on_files(files_.are_inputs_quick(), [this] { files_.note_inputs(); });
    case Stage::condition:
      return start_script(order_.condition());
    case Stage::outputs:
      return may_run_command() &&
             work_on_files(files_.are_outputs_quick(), [this] { files_.clear_outputs(); });
    case Stage::command:
      if (!wire::has_command(order_)) return false;
      start_command();
      return true;
    case Stage::until:
      return start_script(order_.until());
    case Stage::expansion_input:
      read_expansion_input();
      return false;
    case Stage::waiting:
    case Stage::finishing:
      break;
  }
  return false;
}

void RunningTask::start_command() {
  const auto writers = order_.outputs().empty()
                           ? std::nullopt
                           : std::optional(LeftoverWriters(order_, node_->environment, files_.names()));
  if (order_.batch().text().empty()) return start_process(order_, writers);
  start_process(script_.emplace(order_, node_->environment.local_folder()).applied_to(order_), writers);
}

bool RunningTask::start_script(const std::string& script) {
  if (script.empty()) return false;
  start_process(order_for_script(stage_, order_));
  return true;
}

void RunningTask::start_process(const wire::StartTask& order, std::optional<LeftoverWriters> writers) {
  std::vector<std::string> variables = job_id_ ? job_id_->variables() : std::vector<std::string>();
  const FileLists::Lists& lists = files_.lists();
  variables.insert(variables.end(), lists.variables.begin(), lists.variables.end());
  std::ranges::move(parameters_for(order, files_.names().variables), std::back_inserter(variables));
  if (lists.prelude.empty() || order.script().empty())
    return void(process_.emplace(order, variables, *node_, output_, writers));
  wire::StartTask with_arrays = order;
  with_arrays.mutable_script()->insert(0, lists.prelude);
  process_.emplace(with_arrays, variables, *node_, output_, writers);
}

bool RunningTask::may_run_command() {
  if (!order_.refusal().empty()) report_.end_with({Outcome::refused, order_.refusal()});
  if (const auto input = files_.first_missing_input())
    report_.end_with({Outcome::missing_input,
                      fmt::format("its input '{}' does not exist; no task has written it", *input)});
  return !report_.has_ended_early();
}

void RunningTask::read_expansion_input() {
  // A task with no process at all still has an exit status.
  if (!report_.ended().has_exit_code()) report_.ended().set_exit_code(0);
  if (order_.sources().empty() || (!order_.until().empty() && !loop_goes_on_)) return;
  read_sources(order_, node_->environment, report_.report());
  report_.end_with({Outcome::has_read, ""});
}

void RunningTask::on_exit(const os::Exit& exit) {
  if (process_) process_->on_exit(exit);
}

void RunningTask::interrupt(Ending ending) {
  if (stage_ == Stage::finishing) return;
  report_.end_with(std::move(ending));
  if (!process_) return;
  const wire::Checkpoint& checkpoint = order_.checkpoint();
  if (stage_ == Stage::command && order_.has_checkpoint() && !checkpoint.is_only_for_time_limit())
    process_->ask_to_save(checkpoint, Seconds(checkpoint.grace_seconds()));
  process_->terminate();
}

void RunningTask::stop_for_time_limit(Seconds grace) {
  save_and_stop(grace, "it was asked to save its state before the job's time limit");
}

void RunningTask::save_and_stop(Seconds grace, std::string cause) {
  // A command that has ended by itself keeps its result.
  if (stage_ > Stage::command || (stage_ == Stage::command && pid() == 0)) return;
  if (process_ && stage_ == Stage::command) process_->ask_to_save(order_.checkpoint(), grace);
  interrupt({Outcome::stopped, std::move(cause)});
}

void RunningTask::end_grace() {
  if (process_) process_->end_grace();
}

void RunningTask::pass_on(int signal) {
  if (!process_ || stage_ != Stage::command) return;
  if (signal != order_.checkpoint().signal()) return process_->signal(signal);
  // It may now exit with status 0, and not be done.
  save_and_stop(Seconds(order_.checkpoint().grace_seconds()), "it was sent its checkpoint's signal");
}

void RunningTask::advance_process(StageProcess& process) {
  if (process.has_timed_out()) {
    const std::string cause = fmt::format("timeout after {:g}s", process.timeout().count());
    interrupt({Outcome::timeout, cause_in_stage(stage_, order_, cause)});
  }
  if (const auto end = process.advance()) {
    process_.reset();
    on_process_ended(*end);
  }
}

void RunningTask::on_process_ended(const StageProcess::End& end) {
  // scancel signals tasks and their agent in any order. Holding the report this long lets the agent get its
  // signal first, so that a cancelled task is not reported as failed.
  constexpr Seconds kCancelDelay{0.25};
  const os::Exit& exit = end.exit;
  report_.add_exit(stage_, exit, end.memory.peak);
  end_if_killed_for_memory(end);
  if (end.was_warned && !order_.updates().empty())
    report_.end_with({Outcome::timeout, "it was asked to save its state before its timeout"});
  if (end.unfinished_output)
    report_.end_with({Outcome::missing_output,
                      fmt::format("what it left running in the background was still writing '{}'; end "
                                  "the command with wait, or stop that process in it",
                                  *end.unfinished_output)});
  if (end.killed_leftovers)
    report_.ended().add_notes(
        "what it left running in the background was killed; end the command with wait to keep it");
  if (!report_.has_ended_early()) {
    if (exit.code == 128 + SIGTERM) wake_time_ = age_.elapsed() + kCancelDelay;
    if (auto ending = ending_after_exit(stage_, order_, exit)) report_.end_with(std::move(*ending));
  }
  report_.report().set_ended_in_script(stage_ != Stage::command && report_.has_ended_early());
  if (stage_ == Stage::setup) setup_.on_ended(report_, output_.tail());
  if (stage_ == Stage::until) loop_goes_on_ = exit.code != 0;
  next_stage();
}

void RunningTask::end_if_killed_for_memory(const StageProcess::End& end) {
  std::optional<MemoryKill> kill = end.memory.kill;
  if (!kill && end.exit.code != 0) kill = kill_reported_by_srun(output_.errors_tail(), memory_for(order_));
  if (kill) report_.end_with({kill->outcome, cause_in_stage(stage_, order_, kill->cause)});
}

bool RunningTask::work_on_files(bool is_quick, std::function<void()> work) {
  if (is_quick) {
    work();
  } else {
    file_work_ = std::async(std::launch::async, std::move(work));
  }
  return !is_quick;
}

void RunningTask::on_file_work_ended() {
  try {
    file_work_.get();
  } catch (const std::system_error& failure) {
    report_.end_with({Outcome::could_not_start, failure.what()});
  }
  if (stage_ != Stage::finishing) next_stage();
}

void RunningTask::finish() {
  stage_ = Stage::finishing;
  report_.end_processes(output_.log_size());
  report_.note_overrun(order_);
  if (!report_.has_ended_early()) check_outputs();
  if (!is_normal_end(report_.outcome())) report_.ended().set_output_tail(output_.errors_tail());
  const bool is_quick =
      files_.are_outputs_quick() && (!report_.has_ended_early() || files_.are_inputs_quick());
  work_on_files(is_quick, [this] { finish_files(); });
}

void RunningTask::check_outputs() {
  if (const auto missing = files_.first_missing_output())
    return report_.end_with({Outcome::missing_output, fmt::format("missing output '{}'", *missing)});
  try {
    files_.detach_local_links();
  } catch (const std::system_error& failure) {
    report_.end_with({Outcome::missing_output, failure.what()});
  }
}

void RunningTask::finish_files() {
  try {
    files_.finish(report_.report());
    if (script_) script_->correct(report_.report(), node_->environment.resolve(""));
  } catch (const std::system_error& failure) {
    report_.ended().clear_output_sizes();
    // Neither a success nor a loop's iteration counts without its outputs.
    if (report_.outcome() == Outcome::success || report_.outcome() == Outcome::again)
      set_outcome(report_.ended(), Outcome::missing_output, failure.what());
  }
}

}  // namespace weft::agent
