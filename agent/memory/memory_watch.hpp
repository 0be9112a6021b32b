#pragma once

#include <memory>
#include <mutex>

#include "agent/memory/node_memory.hpp"
#include "agent/memory/task_cgroups.hpp"
#include "agent/memory/watched_task.hpp"
#include "base/os/periodic_thread.hpp"

namespace weft::agent {

/// Samples the memory of a node's tasks on a thread of its own, and carries out what MemoryPolicy decides. A
/// task that ends within its first sample is never looked at.
class MemoryWatch {
 public:
  explicit MemoryWatch(const std::string& node);

  /// Watches a process that has just started, and all that it starts, for as long as the result is held.
  std::shared_ptr<WatchedTask> watch(const wire::StartTask& order, pid_t leader);
  /// Call this when the leader has exited. The task's result then says whether the kernel killed it.
  void on_exit(WatchedTask& task, const os::Exit& exit);

 private:
  using Tasks = std::vector<std::shared_ptr<WatchedTask>>;

  /// The exit of a leader that the kernel may have killed, or one of whose children it may have.
  struct Exited {
    const WatchedTask* task = nullptr;
    bool was_killed = false;
    /// Its largest process had this size, if no sample came near it.
    std::int64_t unseen_peak = 0;
  };

  Tasks tasks();
  /// Takes a sample if one is due, and returns how long to sleep.
  Seconds tick();
  void sample(const Tasks& tasks, const Exited& exited);
  void measure(const Tasks& tasks);
  std::vector<std::size_t> killed_by_kernel(const Tasks& tasks, const Exited& exited) const;
  void steer(const Tasks& tasks, const MemoryPolicy& policy) const;
  int score_above_own(int score) const { return std::max(score, own_score_); }

  TaskCgroups cgroups_;
  NodeMemory node_;
  int own_score_;

  /// This is held during a sample, and guards the members down to the next mutex.
  std::mutex sampling_;
  ProcessFinder finder_;
  os::Stopwatch since_sample_;
  /// Sampling more often than this would take more than a few hundredths of a core.
  Seconds shortest_interval_{0};
  std::int64_t outside_;
  /// The node's count of kills was this when a task was last found to have suffered one.
  std::int64_t explained_kills_;
  /// A victim may take until the second sample to go. This stops at two, and at one while kills go on.
  int samples_since_kill_ = 2;

  /// This guards the next three. Changing the last two takes both mutexes, so reading them takes either.
  std::mutex listing_;
  std::vector<std::weak_ptr<WatchedTask>> tasks_;
  MemoryLimit limit_;
  std::int64_t kills_;

  /// This comes last, because it uses the other members.
  os::PeriodicThread thread_;
};

}  // namespace weft::agent
