#pragma once

#include <mutex>
#include <set>

#include "agent/memory/cgroup.hpp"
#include "agent/memory/memory_policy.hpp"
#include "agent/memory/process_finder.hpp"
#include "agent/memory/process_memory.hpp"
#include "base/os/process.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft::agent {

/// What is known of the memory of one of an attempt's scripts, or of its command.
class WatchedTask {
 public:
  struct Result {
    /// This is the most that all its processes used at once, in bytes.
    std::int64_t peak = 0;
    std::optional<MemoryKill> kill;
  };

  /// `kills` is the node's count of them so far.
  WatchedTask(const wire::StartTask& order, pid_t leader, std::int64_t kills);

  // Any thread may call these.
  pid_t leader() const { return leader_; }
  int cores() const { return cores_; }
  Seconds age() const { return age_.elapsed(); }
  std::int64_t kills_at_start() const { return kills_at_start_; }
  Result result() const;
  /// The kernel tells the peak of the largest process. Returns that if no sample had come near it.
  std::optional<std::int64_t> note_exit(const os::Exit& exit);

  // Only the thread that is taking a sample may call these.
  ProcessFinder::Marks marks() const { return {leader_, attempt_, age()}; }
  const TaskMemory& memory() const { return memory_; }
  /// Returns the larger of the last two samples.
  std::int64_t recent_use() const { return std::max(memory_.used, used_before_); }
  std::int64_t largest_ended() const { return largest_ended_; }
  std::int64_t peak_of_cgroup() const { return cgroup_ ? cgroup_->peak() : 0; }
  bool has_cgroup() const { return cgroup_.has_value(); }
  bool was_killed_in_cgroup() const { return cgroup_ && cgroup_->kills().value_or(0) > 0; }

  void set_cgroup(std::optional<Cgroup> cgroup) { cgroup_ = std::move(cgroup); }
  void sample(std::vector<pid_t> processes, bool is_urgent);
  /// Gives its processes this oom_score_adj, and lets its cgroup grow by this much.
  void steer(int score, std::optional<std::int64_t> room);
  /// Kills its processes, which have used this much. The first reason that is given holds.
  void kill(MemoryKill why, std::int64_t used);

 private:
  void gather_in(const Cgroup& cgroup);

  pid_t leader_;
  int cores_;
  std::string attempt_;
  std::int64_t kills_at_start_;
  os::Stopwatch age_;

  TaskMemory memory_;
  std::int64_t used_before_ = 0;
  std::int64_t largest_ended_ = 0;
  std::vector<pid_t> processes_;
  ProcessMemory meter_;
  std::optional<Cgroup> cgroup_;
  std::int64_t used_in_cgroup_ = 0;
  int score_ = 0;
  std::set<pid_t> steered_;

  /// This guards the members below it.
  mutable std::mutex mutex_;
  Result result_;
  std::int64_t mapped_files_ = 0;
};

/// Returns what the order sets aside, with no use as yet.
TaskMemory memory_for(const wire::StartTask& order);

}  // namespace weft::agent
