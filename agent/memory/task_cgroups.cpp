#include "agent/memory/task_cgroups.hpp"

#include <algorithm>
#include <csignal>

#include <sys/stat.h>
#include <unistd.h>

#include "agent/memory/kernel_files.hpp"
#include "base/os/files.hpp"
#include "base/os/matches.hpp"

namespace weft::agent {
namespace {

constexpr const char* kCgroupOfWeft = "weft";
/// The agent's process id and the task's follow.
constexpr std::string_view kTaskCgroupPrefix = "weft-";

/// To delegate a cgroup is to give its folder and its cgroup.procs to a user. With version 1, Slurm gives
/// only the folder, and could not clean up after a job that had made cgroups in it. Root owns every cgroup,
/// but must leave them to whatever manages them.
bool is_delegated(const Cgroup& group) {
  const auto is_ours = [](const os::Path& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && status.st_uid == geteuid();
  };
  return geteuid() != 0 && is_ours(group.folder()) && is_ours(group.folder() / "cgroup.procs");
}

/// Another agent on this machine may already have moved this process.
std::optional<Cgroup> delegated_around(const Cgroup& own) {
  const std::vector<Cgroup> groups = own.with_ancestors();
  const bool was_moved = groups.size() > 1 && own.folder().filename() == kCgroupOfWeft && !own.is_version_1();
  const Cgroup& group = groups[was_moved ? 1 : 0];
  return is_delegated(group) ? std::optional(group) : std::nullopt;
}

/// In version 2, only a cgroup with no processes of its own can give its children the memory controller.
bool enable_memory_below(const Cgroup& group) {
  const auto is_foreign = [](pid_t process) {
    std::error_code gone;
    return !std::filesystem::equivalent(file_of_process(process, "exe"), "/proc/self/exe", gone);
  };
  const std::vector<pid_t> processes = group.processes();
  if (read_kernel_file(group.folder() / "cgroup.controllers").find("memory") == std::string::npos ||
      std::ranges::any_of(processes, is_foreign))
    return false;
  const Cgroup leaf = group.child(kCgroupOfWeft);
  std::error_code refused;
  std::filesystem::create_directory(leaf.folder(), refused);
  for (const pid_t process : processes) leaf.add(process);
  return write_kernel_file(group.folder() / "cgroup.subtree_control", "+memory");
}

}  // namespace

TaskCgroups::TaskCgroups(const Cgroup& own) : parent_(delegated_around(own)) {
  if (parent_ && !parent_->is_version_1() && !enable_memory_below(*parent_)) parent_.reset();
}

std::optional<Cgroup> TaskCgroups::make(pid_t leader) {
  if (!parent_) return std::nullopt;
  Cgroup group = parent_->child(std::string(kTaskCgroupPrefix) + std::to_string(getpid()) + "-" +
                                std::to_string(leader));
  std::error_code refused;
  if (!std::filesystem::create_directory(group.folder(), refused)) return std::nullopt;
  made_.emplace_back(leader, group);
  return group;
}

void TaskCgroups::remove_ended(const std::vector<pid_t>& running) {
  std::erase_if(made_, [&](const std::pair<pid_t, Cgroup>& task) {
    if (std::ranges::count(running, task.first) > 0) return false;
    task.second.set_limit(std::nullopt);
    return rmdir(task.second.folder().c_str()) == 0 || errno == ENOENT;
  });
}

void TaskCgroups::remove_abandoned(const Cgroup& own) {
  const std::optional<Cgroup> parent = delegated_around(own);
  if (!parent) return;
  for (const os::Path& folder : os::matches_in(parent->folder(), std::string(kTaskCgroupPrefix) + "*-*")) {
    const auto agent = leading_number(folder.filename().native().substr(kTaskCgroupPrefix.size()));
    if (agent && *agent > 0 && kill(static_cast<pid_t>(*agent), 0) != 0) rmdir(folder.c_str());
  }
}

}  // namespace weft::agent
