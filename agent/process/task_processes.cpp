#include "agent/process/task_processes.hpp"

#include <algorithm>
#include <csignal>
#include <fstream>

#include <unistd.h>

#include "base/os/process_tree.hpp"

namespace weft::agent {
namespace {

bool exists(pid_t pid) { return kill(pid, 0) == 0; }

}  // namespace

bool TaskProcesses::any_left() const { return exists(-leader_) || std::ranges::any_of(signalled_, exists); }

void TaskProcesses::signal_steps(int signal) const {
  const auto name_and_parent = [](pid_t pid) {
    std::ifstream status("/proc/" + std::to_string(pid) + "/stat");
    std::string name;
    std::string state;
    status >> pid >> name >> state >> pid;
    return std::pair(name, pid);
  };
  for (const pid_t pid : os::processes_of_session(leader_)) {
    const auto [name, parent] = name_and_parent(pid);
    // Each srun has a child of the same name, which only cleans up after it.
    if (name == "(srun)" && name_and_parent(parent).first != "(srun)") kill(pid, signal);
  }
}

bool TaskProcesses::signal(int signal) {
  std::erase_if(signalled_, [](pid_t pid) { return !exists(pid); });
  for (const pid_t pid : os::processes_of_session(leader_)) {
    if (std::ranges::count(signalled_, pid) == 0) signalled_.push_back(pid);
  }
  // The group is signalled as one, which also reaches a process that started since the list was made.
  for (const pid_t pid : signalled_) {
    if (getpgid(pid) != leader_) kill(pid, signal);
  }
  kill(-leader_, signal);
  return !signalled_.empty();
}

}  // namespace weft::agent
