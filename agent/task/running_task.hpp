#pragma once

#include <future>
#include <optional>

#include "agent/task/attempt_files.hpp"
#include "agent/task/own_job_id.hpp"
#include "agent/task/task_processes.hpp"
#include "agent/task/task_tools.hpp"
#include "runtime/attempt/attempt_ended.hpp"

namespace weft {

/// One attempt, from its start to its report.
class RunningTask {
 public:
  using Duration = std::chrono::duration<double>;

  /// A failure to start is not thrown: it is the attempt's report.
  RunningTask(wire::StartTask order, TaskTools& tools);
  RunningTask(const RunningTask&) = delete;
  RunningTask& operator=(const RunningTask&) = delete;
  ~RunningTask();

  const wire::StartTask& order() const { return order_; }
  /// Its command's, until that ends; then zero.
  pid_t pid() const { return processes_ && !exit_ ? processes_->leader() : 0; }
  /// Negative once its output has closed.
  int output_descriptor() const { return output_.get(); }

  /// Logs a piece of what it has printed; false if there is none now.
  bool read_output();
  void on_exit(const os::Exit& exit);
  /// Asks it to end, and kills it if it does not.
  void stop() { terminate(Outcome::stopped, "weft stopped it"); }

  /// Acts on a deadline that has passed. Gives the report once it is due.
  std::optional<wire::AttemptReport> advance();
  Duration time_to_deadline() const { return deadline_ - age_.elapsed(); }

 private:
  enum class Stage : std::uint8_t {
    setup,
    inputs,
    condition,
    outputs,
    command,
    until,
    expansion_input,
    concluded
  };

  bool is_restoring();
  void start_once_inputs_show();
  /// Of the stage at hand, as an order of its own.
  void start(const wire::StartTask& order);
  pid_t spawn(const wire::StartTask& order, const os::SpawnOptions& options);
  void end_stage(const os::Exit& exit);

  // task_stages.cpp: what an attempt runs before and after its command.
  /// Another task is running its set-up.
  bool awaits_setup();
  /// Goes on from the stage at hand to the first that has a process, or to the report.
  void begin_stage();
  /// False if there is nothing to wait for.
  bool start_work_of_stage();
  /// The command must not run without its inputs, or on stale ones.
  bool may_run_command();
  /// Work that is not quick gets a thread, so that the node's other tasks go on. True if it has.
  bool work_on_files(bool is_quick, std::function<void()> work);
  void end_work_on_files();
  wire::StartTask order_for_script(const std::string& script) const;
  void evaluate_stage(const os::Exit& exit);
  void note_end_of_setup();
  std::string of_stage(const std::string& cause) const;

  /// Whether anything that the command started is still running or printing.
  bool lingers(const TaskProcesses& processes);
  /// An output that one of those may still be writing.
  std::optional<std::string> output_being_written(const TaskProcesses& processes, bool is_lingering) const;
  /// False once the command may be taken as ended.
  bool awaits_leftovers(TaskProcesses& processes);
  void judge(const os::Exit& exit);
  void check_outputs();
  void conclude();
  void finish_files();
  void terminate(Outcome outcome, std::string cause);
  void fail(Outcome outcome, std::string cause);
  /// Or it has come to another end than success.
  bool has_failed() const { return outcome_of(report_.ended()) != Outcome::success; }
  AttemptEnded& ended() { return *report_.mutable_ended(); }

  wire::StartTask order_;
  TaskTools* tools_;
  std::vector<unsigned> held_cores_;
  AttemptFiles files_;
  std::optional<OwnJobId> job_id_;
  /// Empty between stages, and once the attempt is concluded.
  std::optional<TaskProcesses> processes_;
  bool awaits_inputs_ = true;
  bool ran_setup_ = false;
  Stage stage_ = Stage::setup;
  double stage_timeout_ = 0;
  std::optional<os::Exit> exit_;
  /// By `age_`.
  Duration stage_start_{0};
  Duration exit_time_{0};
  os::Fd output_;
  std::string tail_;
  /// Where its errors go instead of the log, if anywhere.
  os::Path errors_file_;
  std::future<std::string> restoring_;
  os::Stopwatch age_;
  double transfer_cpu_before_ = 0;
  std::int64_t memory_kills_before_ = 0;
  /// By `age_`: for the next look at its inputs, for the timeout, then for killing what is left, and last for
  /// the report.
  Duration deadline_ = Duration::max();
  wire::AttemptReport report_;
  /// Last, as its end waits for work that uses the rest.
  std::future<void> file_work_;
};

}  // namespace weft
