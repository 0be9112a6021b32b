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

/// A process that is stuck on a dead file system ignores even SIGKILL, so the wait needs a limit.
constexpr std::chrono::seconds kKillTimeout{5};

struct ProcessIds {
  pid_t pid = 0;
  pid_t parent = 0;
  pid_t session = 0;
};

/// Gives nothing if the process has ended, even if it has not been reaped.
std::optional<ProcessIds> read_process_ids(const Path& process_folder) {
  std::ifstream file(process_folder / "stat");
  std::string stat;
  std::getline(file, stat, '\0');
  // "pid (name) state parent group session ...", where the name may hold anything.
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  char state = 0;
  pid_t group = 0;
  ProcessIds ids;
  fields >> state >> ids.parent >> group >> ids.session;
  return fields && state != 'Z' ? std::optional(ids) : std::nullopt;
}

/// Lists the processes for which `is_root` is true, and their descendants.
template <class IsRoot>
std::vector<pid_t> with_descendants(IsRoot is_root) {
  std::vector<pid_t> found;
  std::multimap<pid_t, pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    pid_t pid = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), pid).ec != std::errc()) continue;
    auto ids = read_process_ids(entry.path());
    if (!ids) continue;
    ids->pid = pid;
    if (is_root(*ids)) {
      found.push_back(pid);
    } else {
      children.emplace(ids->parent, pid);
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

std::vector<pid_t> processes_of_session(pid_t leader) { return processes_of_sessions({leader}); }

std::vector<pid_t> processes_of_sessions(const std::set<pid_t>& leaders) {
  return with_descendants([&](const ProcessIds& ids) { return leaders.contains(ids.session); });
}

std::vector<pid_t> descendants() {
  return with_descendants([self = getpid()](const ProcessIds& ids) { return ids.parent == self; });
}

std::vector<pid_t> processes_with_variable(const std::string& name, const std::set<std::string>& values) {
  const std::string start = name + '=';
  return with_descendants([&](const ProcessIds& ids) {
    std::ifstream file("/proc/" + std::to_string(ids.pid) + "/environ");
    for (std::string entry; std::getline(file, entry, '\0');) {
      if (entry.starts_with(start)) return values.contains(entry.substr(start.size()));
    }
    return false;
  });
}

void kill_processes_with_variable(const std::string& name, const std::set<std::string>& values) {
  kill_all([&] { return processes_with_variable(name, values); });
}

void kill_all(const std::function<std::vector<pid_t>()>& list) {
  const auto give_up = std::chrono::steady_clock::now() + kKillTimeout;
  while (std::chrono::steady_clock::now() < give_up) {
    std::vector<pid_t> targets = list();
    std::erase(targets, getpid());
    if (targets.empty()) return;
    for (const pid_t pid : targets) kill(pid, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void kill_descendants(const std::set<pid_t>& spared) {
  const auto is_target = [&, self = getpid()](const ProcessIds& ids) {
    return ids.parent == self && !spared.contains(ids.pid);
  };
  const auto give_up = std::chrono::steady_clock::now() + kKillTimeout;
  while (has_children() && std::chrono::steady_clock::now() < give_up) {
    const std::vector<pid_t> targets = with_descendants(is_target);
    if (targets.empty() && !spared.empty()) return;
    for (const pid_t pid : targets) kill(pid, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    while (spared.empty() && reap_child()) {
    }
  }
}

}  // namespace weft::os
