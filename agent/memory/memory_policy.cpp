#include "agent/memory/memory_policy.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"

namespace weft::agent {
namespace {

std::string size_text(std::int64_t bytes) { return to_text(Bytes{bytes}); }

}  // namespace

MemoryPolicy::MemoryPolicy(MemoryLimit limit, std::int64_t outside, std::vector<TaskMemory> tasks)
    : limit_(limit), outside_(outside), tasks_(std::move(tasks)) {
  std::int64_t left = limit_.total - outside_;
  int cores = 0;
  for (const TaskMemory& task : tasks_) {
    left -= task.reserved;
    if (task.reserved == 0) cores += task.cores;
  }
  // With a tenth held back, such a task is over its allowance before one that keeps to its own must die.
  unreserved_per_core_ = std::max<std::int64_t>(left, 0) / 10 * 9 / std::max(cores, 1);
}

std::int64_t MemoryPolicy::allowance(std::size_t task) const {
  return tasks_[task].reserved > 0 ? tasks_[task].reserved : unreserved_per_core_ * tasks_[task].cores;
}

/// Taking the allowance off makes the kernel rank tasks by their excess, however fast they grow. It weighs
/// each process alone, so the other processes of a task that has overrun are added.
int MemoryPolicy::oom_score_adj(std::size_t task) const {
  constexpr std::int64_t kMost = 1000;
  const std::int64_t total = std::max<std::int64_t>(limit_.total, 1);
  const TaskMemory& own = tasks_[task];
  const std::int64_t others = excess(task) > 0 ? own.used - own.largest_process : 0;
  // A task that is allowed everything must still rank above weft's own processes.
  const std::int64_t added = std::max(total - allowance(task) + others, (total / 10) - own.largest_process);
  return static_cast<int>(std::clamp<std::int64_t>(added * kMost / total, 0, kMost));
}

std::int64_t MemoryPolicy::margin() const { return std::min(limit_.total / 50, Bytes::mebibytes(256).count); }

/// A machine's free memory is only an estimate, and a task that is alone harms no other.
bool MemoryPolicy::protects_others() const {
  return limit_.is_cgroup && (tasks_.size() > 1 || limit_.kills_all);
}

std::int64_t MemoryPolicy::used_beside(std::size_t task) const {
  std::int64_t used = 0;
  for (const TaskMemory& any : tasks_) used += any.used;
  return used - tasks_[task].used;
}

std::size_t MemoryPolicy::furthest_over() const {
  std::size_t worst = 0;
  for (std::size_t task = 1; task < tasks_.size(); ++task) {
    if (excess(task) > excess(worst)) worst = task;
  }
  return worst;
}

std::optional<std::size_t> MemoryPolicy::kernels_choice() const {
  if (tasks_.empty() || limit_.free() >= limit_.total / 10 || excess(furthest_over()) <= 0)
    return std::nullopt;
  return furthest_over();
}

std::optional<std::size_t> MemoryPolicy::task_to_kill() const {
  if (!protects_others() || tasks_.empty() || limit_.free() >= margin()) return std::nullopt;
  return limit_.kills_all ? furthest_over() : kernels_choice();
}

std::optional<std::int64_t> MemoryPolicy::room_to_grow(std::size_t task) const {
  if (!protects_others()) return std::nullopt;
  return std::max({margin() - excess(task), limit_.free() - margin(), margin() / 2});
}

const TaskMemory* MemoryPolicy::worst_overrun_beside(std::size_t task) const {
  const TaskMemory* worst = nullptr;
  std::int64_t most = 0;
  for (std::size_t other = 0; other < tasks_.size(); ++other) {
    if (other == task || !tasks_[other].is_declared || excess(other) <= most) continue;
    worst = &tasks_[other];
    most = excess(other);
  }
  return worst;
}

MemoryKill MemoryPolicy::judge(std::size_t task, std::int64_t used) const {
  const TaskMemory& own = tasks_[task];
  const std::int64_t much = limit_.total / 10;
  const std::int64_t neighbours = used_beside(task);

  std::string cause = "killed at " + size_text(used);
  if (own.is_declared) cause += ", having asked for " + size_text(own.reserved);
  // A neighbour that asked for nothing may have taken the rest since the last sample.
  const bool is_in_doubt = own.is_declared && used - own.reserved <= much && used < limit_.total - much &&
                           !std::ranges::all_of(tasks_, &TaskMemory::is_declared);
  if (own.is_declared && used > own.reserved && !is_in_doubt)
    return {Outcome::out_of_memory, "out of memory: " + cause};

  // A task that asked for nothing is run again only if that would give it much more.
  const bool is_for_neighbours = neighbours > (own.is_declared ? margin() / 2 : much);
  // Whatever took the rest of the memory may have come and gone between two samples.
  const bool lacked_room = own.is_declared && used < limit_.total - much && own.reserved < limit_.total;
  if (const TaskMemory* const worst = worst_overrun_beside(task)) {
    cause += fmt::format("; {} used {}, having asked for {}", worst->name, size_text(worst->used),
                         size_text(worst->reserved));
  } else if (is_for_neighbours) {
    cause += "; other tasks used " + size_text(neighbours);
  }
  if (const std::int64_t files = std::min(limit_.in_files, outside_); files > much) {
    cause += "; files on a tmpfs took " + size_text(files);
  } else if (outside_ > much) {
    cause += "; other programs used " + size_text(outside_);
  }
  if (is_for_neighbours || lacked_room) return {Outcome::crowded_out, "its node ran out of memory: " + cause};
  return {Outcome::out_of_memory, "out of memory: " + cause};
}

std::optional<MemoryKill> kill_reported_by_srun(std::string_view errors, const TaskMemory& task) {
  // The line is "srun: error: node1: task 0: Out Of Memory".
  constexpr std::string_view kStart = "srun: error: ";
  for (const std::string& line : split(errors, '\n')) {
    if (!line.starts_with(kStart) || !line.ends_with(": Out Of Memory")) continue;
    const std::string node = line.substr(kStart.size(), line.find(':', kStart.size()) - kStart.size());
    std::string cause = "out of memory: a rank on " + node + " was killed";
    if (task.is_declared) cause += " for using more than the " + size_text(task.reserved) + " asked for";
    return MemoryKill{Outcome::out_of_memory, cause};
  }
  return std::nullopt;
}

Seconds time_to_fill(const MemoryLimit& limit, int cores) {
  // One core touches new pages at about this many bytes a second. Tasks may also start at any moment.
  constexpr double kGrowth = 3e9;
  return Seconds(static_cast<double>(std::max<std::int64_t>(limit.free(), 0)) / (kGrowth * (cores + 2)));
}

}  // namespace weft::agent
