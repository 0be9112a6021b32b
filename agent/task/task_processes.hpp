#pragma once

#include <utility>
#include <vector>

#include <sys/types.h>

#include "agent/task/kill_switch.hpp"

namespace weft {

/// A task's command, which leads a session of its own, and everything that it starts.
class TaskProcesses {
 public:
  /// The leader has inherited the switch.
  TaskProcesses(pid_t leader, KillSwitch kill_switch)
      : leader_(leader), kill_switch_(std::move(kill_switch)) {
    kill_switch_.arm(leader);
  }

  pid_t leader() const { return leader_; }
  /// Cheap, so it sees only the leader's process group and the processes that were signalled.
  bool any_left() const;
  /// Also cheap, and it sees most processes that have detached themselves.
  bool may_have_daemon() const { return kill_switch_.is_held(); }
  /// False if there was none to signal.
  bool signal(int signal);

 private:
  pid_t leader_;
  KillSwitch kill_switch_;
  /// Kept because one that left the session cannot be traced to the task once its parent has ended.
  std::vector<pid_t> signalled_;
};

}  // namespace weft
