#include "base/os/supervision.hpp"

#include <csignal>

#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/os/process_tree.hpp"
#include "base/os/signals.hpp"

namespace weft::os {

std::optional<Supervised> fork_and_supervise(
    const std::function<std::chrono::duration<double>(pid_t)>& watch) {
  SignalQueue signals;
  adopt_orphans();
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw_errno("cannot start a process");
  if (child == 0) {
    prctl(PR_SET_NAME, "weft");
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) kill(getpid(), SIGTERM);
    return std::nullopt;
  }
  // With a name that does not contain "weft", the parent survives `pkill weft` and can clean up.
  prctl(PR_SET_NAME, "watchdog");
  for (bool was_asked_to_stop = false;;) {
    pollfd queue{signals.descriptor(), POLLIN};
    poll(&queue, 1, static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(watch(child)).count()));
    if (const auto request = signals.take_stop_request()) {
      was_asked_to_stop = true;
      kill(child, *request);
    }
    for (const int signal : signals.take_user_signals()) kill(child, signal);
    while (const auto exit = reap_child()) {
      if (exit->pid == child) return Supervised{*exit, was_asked_to_stop};
    }
  }
}

}  // namespace weft::os
