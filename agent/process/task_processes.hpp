#pragma once

#include <utility>
#include <vector>

#include <sys/types.h>

#include "agent/process/kill_switch.hpp"

namespace weft::agent {

/// A task's command, which leads a session of its own, and everything that it starts.
class TaskProcesses {
 public:
  /// The leader must have inherited the switch.
  TaskProcesses(pid_t leader, KillSwitch kill_switch)
      : leader_(leader), kill_switch_(std::move(kill_switch)) {
    kill_switch_.arm(leader);
  }

  pid_t leader() const { return leader_; }
  /// This is cheap, because it sees only the leader's process group and the processes that were signalled.
  bool any_left() const;
  /// This is cheap too, and sees most processes that have detached themselves.
  bool may_have_daemon() const { return kill_switch_.is_held(); }
  /// Returns false if there was no process to signal.
  bool signal(int signal);
  /// Spares the processes that read a pipe and would die of the signal, such as the tee of `solve | tee log`.
  void signal_all_but_filters(int signal) const;
  /// Signals each srun that the task has started, which passes that on to its step.
  void signal_steps(int signal) const;

 private:
  pid_t leader_;
  KillSwitch kill_switch_;
  /// These are kept because a process that left the session cannot be traced once its parent has ended.
  std::vector<pid_t> signalled_;
};

}  // namespace weft::agent
