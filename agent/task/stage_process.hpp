#pragma once

#include <optional>

#include "agent/process/leftover_writers.hpp"
#include "agent/process/output_capture.hpp"
#include "agent/process/task_processes.hpp"
#include "agent/task/node_context.hpp"
#include "weft/model/workflow/checkpoint.hpp"

namespace weft::agent {

/// Runs one of an attempt's scripts or its command, and sees to it that nothing of it is left at the end.
class StageProcess {
 public:
  struct End {
    os::Exit exit;
    WatchedTask::Result memory;
    /// A background process was still writing this output when the wait for it ran out.
    std::optional<std::string> unfinished_output;
    /// Background processes were killed, and nothing else was wrong with them.
    bool killed_leftovers = false;
    /// It was sent the signal that warns of its timeout.
    bool was_warned = false;
  };

  /// Starts the order's command, or throws a std::system_error. The overrides are variables, as NAME=value.
  /// With `writers`, the end waits for background processes that write outputs. `output` must outlive it.
  StageProcess(const wire::StartTask& order, const std::vector<std::string>& overrides, NodeContext& node,
               OutputCapture& output, std::optional<LeftoverWriters> writers);

  /// This is zero once the command has exited.
  pid_t pid() const { return exit_ ? 0 : processes_.leader(); }
  Seconds timeout() const { return timeout_; }
  bool has_timed_out() const { return !exit_ && !is_terminated_ && age_.elapsed() >= deadline_; }
  Seconds time_to_deadline() const { return std::min(deadline_, warning_time_) - age_.elapsed(); }

  void on_exit(const os::Exit& exit);
  void signal(int number) { processes_.signal(number); }
  /// Sends the checkpoint's signal. `advance` sends SIGTERM once the grace is over.
  void ask_to_save(const wire::Checkpoint& checkpoint, Seconds grace);
  void end_grace();
  /// Sends SIGTERM, unless it is ending already. `advance` sends SIGKILL if that is not enough.
  void terminate();
  /// Returns the end once the command has exited, and what it left running has ended or been killed.
  std::optional<End> advance();

 private:
  std::optional<End> end_after(const os::Exit& exit);
  void send(const wire::Checkpoint& checkpoint);
  Seconds deadline_for_writers() const;

  OutputCapture* output_;
  std::optional<LeftoverWriters> writers_;
  CorePool::Reservation cores_;
  TaskProcesses processes_;
  MemoryWatch* memory_watch_;
  std::shared_ptr<WatchedTask> memory_;
  /// This is zero if there is none.
  Seconds timeout_;
  wire::Checkpoint warning_;
  /// When the warning is due. It is Seconds::max() if there is none to give.
  Seconds warning_time_;
  bool was_warned_ = false;
  bool is_terminated_ = false;
  /// While it saves its state, this says who was asked to.
  std::optional<Checkpoint::Receiver> saver_;
  std::optional<os::Exit> exit_;
  os::Stopwatch age_;
  // These two count from the start of the command.
  Seconds exit_time_{0};
  /// This is the timeout at first. After SIGTERM or the exit, it is when the remaining processes are killed.
  Seconds deadline_;
};

}  // namespace weft::agent
