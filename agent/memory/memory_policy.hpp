#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agent/memory/memory_limit.hpp"
#include "weft/base/units.hpp"
#include "weft/model/states.hpp"

namespace weft::agent {

/// What was set aside for one task, and what it uses, in bytes.
struct TaskMemory {
  std::string name;
  int cores = 1;
  std::int64_t reserved = 0;
  /// The task asked for `reserved`. Otherwise that is weft's guess, or zero.
  bool is_declared = false;
  std::int64_t used = 0;
  std::int64_t largest_process = 0;
};

/// The outcome of an attempt that was killed for lack of memory.
struct MemoryKill {
  Outcome outcome = Outcome::out_of_memory;
  std::string cause;
};

/// Decides, from one sample of a node, which task is to die when memory runs out and whose fault that is. It
/// is the one that is furthest over its allowance. Tasks are named by their index in the sample.
class MemoryPolicy {
 public:
  /// `outside` is how much of the limit is used by anything but these tasks.
  MemoryPolicy(MemoryLimit limit, std::int64_t outside, std::vector<TaskMemory> tasks);

  /// This is what was set aside for the task. Those that have nothing share what is left, by their cores.
  std::int64_t allowance(std::size_t task) const;
  /// The kernel picks the process with the highest sum of its size and this many thousandths of the limit.
  int oom_score_adj(std::size_t task) const;
  /// Names the task that is furthest over its allowance, if any is and memory is nearly gone.
  std::optional<std::size_t> kernels_choice() const;
  /// Names a task if memory is so nearly gone that it is better not to wait for the kernel.
  std::optional<std::size_t> task_to_kill() const;
  /// Says how much more the task's own cgroup should let it take, if that should have a limit.
  std::optional<std::int64_t> room_to_grow(std::size_t task) const;
  /// Says how much of the limit everything else has left to the task.
  std::int64_t left_for(std::size_t task) const { return limit_.total - outside_ - used_beside(task); }
  /// The task was killed while it used this much.
  MemoryKill judge(std::size_t task, std::int64_t used) const;

 private:
  std::int64_t excess(std::size_t task) const { return tasks_[task].used - allowance(task); }
  std::int64_t used_beside(std::size_t task) const;
  std::size_t furthest_over() const;
  std::int64_t margin() const;
  bool protects_others() const;
  const TaskMemory* worst_overrun_beside(std::size_t task) const;

  MemoryLimit limit_;
  std::int64_t outside_;
  std::vector<TaskMemory> tasks_;
  std::int64_t unreserved_per_core_ = 0;
};

/// Slurm holds each step to the task's memory, and only srun's message says that a rank was killed for it.
std::optional<MemoryKill> kill_reported_by_srun(std::string_view errors, const TaskMemory& task);

/// Says how long it is safe not to look at a node whose tasks have this many cores.
Seconds time_to_fill(const MemoryLimit& limit, int cores);

}  // namespace weft::agent
