#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <sys/types.h>

#include "weft/base/units.hpp"

namespace weft::agent {

/// Finds the processes of tasks: their sessions, their descendants, and those that only carry their
/// variables, such as daemons and the ranks that srun starts on this node. It remembers what it has learned,
/// so that a search costs little more than listing /proc.
class ProcessFinder {
 public:
  struct Marks {
    pid_t leader = 0;
    /// This is the value of the task's kAttemptVariable.
    std::string attempt;
    Seconds age{0};
  };

  explicit ProcessFinder(std::string node) : node_(std::move(node)) {}

  /// Returns the processes by their task's leader.
  std::map<pid_t, std::vector<pid_t>> find(const std::vector<Marks>& tasks);
  /// Counts all the processes that the last search came across.
  std::size_t listed() const { return known_.size(); }

 private:
  struct Known {
    /// This is zero if the process belongs to no task.
    pid_t leader = 0;
    /// Such a process is looked at again at this time, as it may become a rank.
    Seconds next_look{0};
    std::uint64_t search = 0;
  };

  Known look_at(pid_t process, const std::vector<Marks>& tasks, Seconds now) const;
  pid_t leader_by_variables(pid_t process, const std::vector<Marks>& tasks) const;

  std::string node_;
  std::unordered_map<pid_t, Known> known_;
  std::uint64_t searches_ = 0;
};

}  // namespace weft::agent
