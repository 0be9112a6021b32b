#include "weft/os/process_tree.hpp"

#include <charconv>
#include <chrono>
#include <csignal>
#include <fstream>
#include <map>
#include <thread>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "weft/os/process.hpp"

namespace weft::os {
namespace {

/// Empty if the process has ended meanwhile.
std::optional<pid_t> parent_of(const Path& process_folder) {
  std::ifstream file(process_folder / "stat");
  std::string stat;
  std::getline(file, stat, '\0');
  // "pid (name) S parent ...", where the name may hold anything.
  const std::size_t name_end = stat.rfind(") ");
  if (name_end == std::string::npos) return std::nullopt;
  pid_t parent = 0;
  std::from_chars(&stat[name_end + 4], stat.data() + stat.size(), parent);
  return parent;
}

std::vector<pid_t> descendants_of(pid_t root) {
  std::multimap<pid_t, pid_t> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    pid_t pid = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), pid).ec != std::errc()) continue;
    if (const auto parent = parent_of(entry.path())) children.emplace(*parent, pid);
  }
  std::vector<pid_t> found{root};
  for (std::size_t next = 0; next < found.size(); ++next) {
    while (const auto child = children.extract(found[next])) found.push_back(child.mapped());
  }
  found.erase(found.begin());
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

void signal_tree(pid_t leader, int signal) {
  for (const pid_t pid : descendants_of(leader)) {
    if (getpgid(pid) != leader) kill(pid, signal);
  }
  kill(-leader, signal);
}

void kill_descendants() {
  // A process stuck on a dead file system ignores even SIGKILL, and must not hold us for ever.
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  while (has_children() && std::chrono::steady_clock::now() < give_up) {
    for (const pid_t pid : descendants_of(getpid())) kill(pid, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    while (reap_child()) {
    }
  }
}

}  // namespace weft::os
