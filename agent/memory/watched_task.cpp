#include "agent/memory/watched_task.hpp"

#include <algorithm>
#include <csignal>

#include <unistd.h>

#include "agent/memory/kernel_files.hpp"

namespace weft::agent {

TaskMemory memory_for(const wire::StartTask& order) {
  return {.name = order.name(),
          .cores = order.cores(),
          .reserved = order.memory_bytes(),
          .is_declared = order.declares_memory()};
}

WatchedTask::WatchedTask(const wire::StartTask& order, pid_t leader, std::int64_t kills)
    : leader_(leader),
      cores_(order.cores()),
      attempt_(order.output_plan().attempt()),
      kills_at_start_(kills),
      memory_(memory_for(order)) {}

WatchedTask::Result WatchedTask::result() const {
  const std::scoped_lock lock(mutex_);
  return result_;
}

std::optional<std::int64_t> WatchedTask::note_exit(const os::Exit& exit) {
  // The kernel's figure includes mapped files, so it says nothing of a task that maps more than its
  // libraries.
  constexpr std::int64_t kMostLibraries = Bytes::mebibytes(64).count;
  const std::scoped_lock lock(mutex_);
  const std::int64_t peak = exit.peak_memory_bytes - mapped_files_;
  if (mapped_files_ > kMostLibraries || peak <= result_.peak) return std::nullopt;
  const std::int64_t seen = std::exchange(result_.peak, peak);
  return peak > seen + (seen / 8) ? std::optional(peak) : std::nullopt;
}

void WatchedTask::sample(std::vector<pid_t> processes, bool is_urgent) {
  processes_ = std::move(processes);
  if (cgroup_) gather_in(*cgroup_);
  const ProcessMemory::Use use = meter_.measure(processes_, is_urgent);
  // The cgroup knows of files on a tmpfs, but not of what a process took before it was moved there.
  used_before_ = std::exchange(memory_.used, std::max(use.total, used_in_cgroup_));
  memory_.largest_process = use.largest;
  largest_ended_ = use.largest_ended;

  const std::scoped_lock lock(mutex_);
  result_.peak = std::max(result_.peak, memory_.used);
  mapped_files_ = std::max(mapped_files_, use.mapped_files);
}

void WatchedTask::gather_in(const Cgroup& cgroup) {
  const std::vector<pid_t> listed = cgroup.processes();
  std::set<pid_t> all(listed.begin(), listed.end());
  for (const pid_t process : processes_) {
    if (!all.insert(process).second) continue;
    // A rank stays in the cgroup of its own step.
    if (read_kernel_file(file_of_process(process, "cgroup")) ==
        read_kernel_file(file_of_process(getpid(), "cgroup")))
      cgroup.add(process);
  }
  processes_.assign(all.begin(), all.end());
  used_in_cgroup_ = cgroup.measure(0).used;
}

void WatchedTask::steer(int score, std::optional<std::int64_t> room) {
  if (std::exchange(score_, score) != score) steered_.clear();
  for (const pid_t process : processes_) {
    if (!steered_.contains(process))
      write_kernel_file(file_of_process(process, "oom_score_adj"), std::to_string(score));
  }
  steered_ = {processes_.begin(), processes_.end()};
  if (cgroup_) cgroup_->set_limit(room ? std::optional(used_in_cgroup_ + *room) : std::nullopt);
}

void WatchedTask::kill(MemoryKill why, std::int64_t used) {
  {
    const std::scoped_lock lock(mutex_);
    if (!result_.kill) result_ = {std::max(result_.peak, used), std::move(why)};
  }
  for (const pid_t process : processes_) {
    // srun must live to end its ranks on other nodes.
    const bool is_srun = read_kernel_file(file_of_process(process, "comm")) == "srun\n";
    ::kill(process, is_srun ? SIGTERM : SIGKILL);
  }
}

}  // namespace weft::agent
