#include "agent/process/task_processes.hpp"

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>

#include <unistd.h>

#include "base/os/process_tree.hpp"

namespace weft::agent {
namespace {

bool exists(pid_t pid) { return kill(pid, 0) == 0; }

bool is_unprepared_filter(pid_t pid, int signal) {
  const std::string folder = "/proc/" + std::to_string(pid);
  std::error_code gone;
  if (!std::filesystem::is_fifo(folder + "/fd/0", gone)) return false;
  std::ifstream status(folder + "/status");
  for (std::string line; std::getline(status, line);) {
    if (!line.starts_with("SigCgt:") && !line.starts_with("SigBlk:")) continue;
    const std::uint64_t mask = std::stoull(line.substr(line.find(':') + 1), nullptr, 16);
    if (((mask >> static_cast<unsigned>(signal - 1)) & 1U) != 0) return false;
  }
  return true;
}

}  // namespace

bool TaskProcesses::any_left() const { return exists(-leader_) || std::ranges::any_of(signalled_, exists); }

void TaskProcesses::signal_all_but_filters(int signal) const {
  for (const pid_t pid : os::processes_of_session(leader_)) {
    if (!is_unprepared_filter(pid, signal)) kill(pid, signal);
  }
}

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
