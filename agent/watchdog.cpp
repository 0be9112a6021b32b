#include "agent/watchdog.hpp"

#include <algorithm>
#include <csignal>
#include <utility>

#include "agent/memory/task_cgroups.hpp"
#include "base/os/process_tree.hpp"
#include "base/os/stopwatch.hpp"
#include "base/os/supervision.hpp"

namespace weft::agent {
namespace {

void signal_tasks(const std::vector<pid_t>& processes, pid_t agent, int signal) {
  for (const pid_t pid : processes) {
    if (pid != agent) kill(pid, signal);
  }
}

void kill_tasks(const Lease& lease, pid_t agent) {
  const std::vector<pid_t> processes = lease.unextended_processes();
  // If the lease is no longer lapsed, the agent has ended those tasks, and some of these processes may be
  // new.
  if (lease.has_lapsed()) signal_tasks(processes, agent, SIGKILL);
}

}  // namespace

std::optional<int> fork_watchdog(Lease& lease, wire::Timing timing) {
  wire::Timeout last_check = os::steady_now();
  wire::Timeout grace{0};
  bool are_tasks_stopped = false;
  const auto supervised = os::fork_and_supervise([&](pid_t agent) {
    const wire::Timeout now = os::steady_now();
    // The whole job was suspended, most likely with its coordinator, so the lease gets a moment to be
    // renewed.
    if (now - std::exchange(last_check, now) > timing.lease() / 2) grace = now + (timing.beat() * 3);
    if (now >= grace) lease.lapse_if_due(now);
    if (lease.has_lapsed()) kill_tasks(lease, agent);
    // Until then the tasks must not write, as they may have been started elsewhere.
    const bool must_stop = lease.has_run_out() && !lease.has_lapsed();
    if (std::exchange(are_tasks_stopped, must_stop) || must_stop)
      signal_tasks(os::descendants(), agent, must_stop ? SIGSTOP : SIGCONT);
    return lease.has_run_out() || lease.is_suspended()
               ? timing.beat() / 4
               : std::clamp(std::max(lease.end(), grace) - now, wire::Timeout{0}, timing.beat());
  });
  if (!supervised) return std::nullopt;
  os::kill_descendants();
  TaskCgroups::remove_abandoned(Cgroup::own());
  return supervised->exit.code;
}

}  // namespace weft::agent
