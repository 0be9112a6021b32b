#pragma once

#include <sys/types.h>

#include "base/os/fd.hpp"

namespace weft::agent {

/// Has the kernel kill a task's process group when this is destroyed, or when this process dies in any way.
/// So the group ends even if the agent and its watchdog are killed together.
///
/// It is a pipe. The task inherits one end, which is set to send SIGKILL when the other is closed.
class KillSwitch {
 public:
  KillSwitch() : pipe_(os::make_pipe()) {}

  /// The task must inherit this descriptor.
  int descriptor() const { return pipe_.read_end.get(); }
  /// Call this once the task has started.
  void arm(pid_t group);
  /// Whether any process still has the descriptor, even one that has left the group.
  bool is_held() const;

 private:
  os::Pipe pipe_;
};

}  // namespace weft::agent
