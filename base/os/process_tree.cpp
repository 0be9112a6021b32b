#include "base/os/process_tree.hpp"

#include <charconv>
#include <chrono>
#include <csignal>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/process.hpp"

namespace weft::os {
namespace {

/// A process stuck on a dead file system ignores even SIGKILL, and must not hold us for ever.
constexpr std::chrono::seconds kTimeoutWithKilled{5};

struct Kin {
  pid_t pid = 0;
  pid_t parent = 0;
  pid_t session = 0;
};

/// Empty if the process has ended, even if it has not been reaped.
std::optional<Kin> kin_of(const Path& process_folder) {
  std::ifstream file(process_folder / "stat");
  std::string stat;
  std::getline(file, stat, '\0');
  // "pid (name) state parent group session ...", where the name may hold anything.
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  char state = 0;
  pid_t group = 0;
  Kin kin;
  fields >> state >> kin.parent >> group >> kin.session;
  return fields && state != 'Z' ? std::optional(kin) : std::nullopt;
}

/// The processes that `is_root` picks, and their descendants.
template <class IsRoot>
std::vector<pid_t> family_of(IsRoot is_root) {
  std::vector<pid_t> found;
  std::multimap<pid_t, pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    pid_t pid = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), pid).ec != std::errc()) continue;
    auto kin = kin_of(entry.path());
    if (!kin) continue;
    kin->pid = pid;
    if (is_root(*kin)) {
      found.push_back(pid);
    } else {
      children.emplace(kin->parent, pid);
    }
  }
  for (std::size_t next = 0; next < found.size(); ++next) {
    while (const auto child = children.extract(found[next])) found.push_back(child.mapped());
  }
  return found;
}

bool has_children() {
  siginfo_t unused{};
  return waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

}  // namespace

void adopt_orphans() {
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) throw_errno("cannot adopt orphaned processes");
}

std::vector<pid_t> processes_of_session(pid_t leader) {
  return family_of([&](const Kin& kin) { return kin.session == leader; });
}

std::vector<pid_t> descendants() {
  return family_of([self = getpid()](const Kin& kin) { return kin.parent == self; });
}

std::vector<pid_t> processes_with_variable(const std::string& name, const std::set<std::string>& values) {
  const std::string start = name + '=';
  return family_of([&](const Kin& kin) {
    std::ifstream file("/proc/" + std::to_string(kin.pid) + "/environ");
    for (std::string entry; std::getline(file, entry, '\0');) {
      if (entry.starts_with(start)) return values.contains(entry.substr(start.size()));
    }
    return false;
  });
}

void kill_processes_with_variable(const std::string& name, const std::set<std::string>& values) {
  const auto give_up = std::chrono::steady_clock::now() + kTimeoutWithKilled;
  while (std::chrono::steady_clock::now() < give_up) {
    std::vector<pid_t> doomed = processes_with_variable(name, values);
    std::erase(doomed, getpid());
    if (doomed.empty()) return;
    for (const pid_t pid : doomed) kill(pid, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void kill_descendants(const std::set<pid_t>& spared) {
  const auto is_doomed = [&, self = getpid()](const Kin& kin) {
    return kin.parent == self && !spared.contains(kin.pid);
  };
  const auto give_up = std::chrono::steady_clock::now() + kTimeoutWithKilled;
  while (has_children() && std::chrono::steady_clock::now() < give_up) {
    const std::vector<pid_t> doomed = family_of(is_doomed);
    if (doomed.empty() && !spared.empty()) return;
    for (const pid_t pid : doomed) kill(pid, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    while (spared.empty() && reap_child()) {
    }
  }
}

}  // namespace weft::os
