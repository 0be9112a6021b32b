#pragma once

#include <future>
#include <optional>

#include "weft/agent/declared_outputs.hpp"
#include "weft/agent/task_processes.hpp"
#include "weft/agent/task_tools.hpp"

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
  void stop() { terminate(wire::TaskEnded::STOPPED, "weft stopped it"); }

  /// Acts on a deadline that has passed. Gives the report once it is due.
  std::optional<wire::TaskEnded> advance();
  Duration time_to_deadline() const { return deadline_ - age_.elapsed(); }

 private:
  bool is_restoring();
  void start_once_inputs_show();
  void start(const TaskSetting& setting);
  pid_t spawn(const TaskSetting& setting, const os::SpawnOptions& options);
  /// Whether anything that the command started is still running or printing.
  bool lingers(const TaskProcesses& processes);
  void judge(const os::Exit& exit);
  void conclude(const os::Exit& exit);
  void terminate(wire::TaskEnded::Outcome outcome, std::string cause);
  void fail(wire::TaskEnded::Outcome outcome, std::string cause);
  bool has_failed() const { return report_.outcome() != wire::TaskEnded::SUCCESS; }

  wire::StartTask order_;
  TaskTools* tools_;
  std::vector<unsigned> held_cores_;
  DeclaredOutputs outputs_;
  /// Empty once the attempt is concluded.
  std::optional<TaskProcesses> processes_;
  bool awaits_inputs_ = true;
  std::optional<os::Exit> exit_;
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
  wire::TaskEnded report_;
};

}  // namespace weft
