#pragma once

#include <vector>

#include <sys/types.h>

namespace weft {

/// A task's command, which leads a session of its own, and everything that it starts.
class TaskProcesses {
 public:
  explicit TaskProcesses(pid_t leader) : leader_(leader) {}

  pid_t leader() const { return leader_; }
  /// Cheap, so it sees only the leader's process group and the processes that were signalled.
  bool any_left() const;
  /// False if there was none to signal.
  bool signal(int signal);

 private:
  pid_t leader_;
  /// Kept because one that left the session cannot be traced to the task once its parent has ended.
  std::vector<pid_t> signalled_;
};

}  // namespace weft
