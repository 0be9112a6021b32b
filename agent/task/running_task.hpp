#pragma once

#include <future>
#include <optional>

#include "agent/environment/own_job_id.hpp"
#include "agent/task/attempt_files.hpp"
#include "agent/task/attempt_setup.hpp"
#include "agent/task/input_wait.hpp"
#include "agent/task/report_builder.hpp"
#include "agent/task/script_copy.hpp"
#include "agent/task/stage_process.hpp"

namespace weft::agent {

/// Takes one attempt through its stages to its report. It never blocks: at any time it waits for its inputs,
/// for a process, or for a thread that works on its files.
class RunningTask {
 public:
  /// A failure to start is not thrown, but reported as the attempt's outcome.
  RunningTask(wire::StartTask order, NodeContext& node);
  RunningTask(const RunningTask&) = delete;
  RunningTask& operator=(const RunningTask&) = delete;
  ~RunningTask() = default;

  const wire::StartTask& order() const { return order_; }
  /// This is the attempt's name in the record of results.
  const std::string& name() const { return order_.output_plan().attempt(); }
  /// This is zero unless a script or the command is running.
  pid_t pid() const { return process_ ? process_->pid() : 0; }
  /// This is negative while there is no output to wait for.
  int output_descriptor() const { return output_.descriptor(); }

  void read_output() { output_.read(); }
  /// Its owner calls this when it has reaped `pid`.
  void on_exit(const os::Exit& exit);
  /// Asks the attempt's processes to end. They are killed if they do not.
  void stop() { interrupt({Outcome::stopped, "weft stopped it"}); }
  /// Gives the command this long to save its state, and then stops it.
  void stop_for_time_limit(Seconds grace);
  void end_grace();
  /// Sends the signal to all processes of the command, if that is running.
  void pass_on(int signal);

  void grant(Seconds patience) { extension_.grant(patience, pid()); }
  /// Whether it can go on after the lease has lapsed. Work on its files would have been cut short.
  bool outlasts_lease() const { return extension_.holds() && process_.has_value(); }
  void on_adopted(const wire::AttemptId& id, bool has_new_clock);

  /// Does whatever is due, and returns the report once the attempt is over.
  std::optional<wire::AttemptReport> advance();
  Seconds time_to_deadline() const;

 private:
  void start_unless_waiting();
  /// Goes on to the next stage that must be waited for, or finishes the attempt.
  void next_stage();
  /// Returns false if the stage is over already.
  bool start_stage();
  void start_command();
  /// Returns false if the task has no such script.
  bool start_script(const std::string& script);
  void start_process(const wire::StartTask& order, std::optional<LeftoverWriters> writers = std::nullopt);
  /// Ends the attempt if its command would lack an input, or must not run.
  bool may_run_command();
  void read_expansion_input();

  void interrupt(Ending ending);
  void save_and_stop(Seconds grace, std::string cause);
  void advance_process(StageProcess& process);
  void on_process_ended(const StageProcess::End& end);
  void end_if_killed_for_memory(const StageProcess::End& end);

  /// Slow work gets a thread, so that the node's other tasks go on. Returns whether it did.
  bool work_on_files(bool is_quick, std::function<void()> work);
  void on_file_work_ended();

  void finish();
  void check_outputs();
  void finish_files();

  wire::StartTask order_;
  NodeContext* node_;
  ReportBuilder report_;
  InputWait input_wait_;
  AttemptSetup setup_;
  AttemptFiles files_;
  OutputCapture output_;
  Lease::Extension extension_;
  std::optional<OwnJobId> job_id_;
  std::optional<ScriptCopy> script_;
  std::optional<StageProcess> process_;
  Stage stage_ = Stage::waiting;
  /// `until` has asked for another iteration.
  bool loop_goes_on_ = false;
  os::Stopwatch age_;
  /// At this age the attempt looks for its inputs again, or may report.
  Seconds wake_time_{0};
  /// This comes last, because its destructor waits for work that uses the other members.
  std::future<void> file_work_;
};

}  // namespace weft::agent
