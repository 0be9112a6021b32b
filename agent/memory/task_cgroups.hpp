#pragma once

#include "agent/memory/cgroup.hpp"

namespace weft::agent {

/// Makes a cgroup for each task, below this process's own, if that has been delegated to the user.
class TaskCgroups {
 public:
  /// With version 2, this moves weft's own processes into a cgroup beside those of the tasks.
  explicit TaskCgroups(const Cgroup& own);
  TaskCgroups(const TaskCgroups&) = delete;
  TaskCgroups& operator=(const TaskCgroups&) = delete;
  ~TaskCgroups() { remove_ended({}); }

  /// Any thread may call this.
  bool is_in_use() const { return parent_.has_value(); }
  /// Returns nothing if there is no delegated cgroup. The task is named by its first process.
  std::optional<Cgroup> make(pid_t leader);
  /// Removes the cgroups of all tasks but these. One that still holds a daemon only loses its limit for now.
  void remove_ended(const std::vector<pid_t>& running);
  /// Removes the cgroups of agents that were killed.
  static void remove_abandoned(const Cgroup& own);

 private:
  std::optional<Cgroup> parent_;
  std::vector<std::pair<pid_t, Cgroup>> made_;
};

}  // namespace weft::agent
