#include "base/os/signals.hpp"

#include <csignal>
#include <cstring>

#include <fmt/core.h>
#include <sys/signalfd.h>
#include <unistd.h>

namespace weft::os {

SignalQueue::SignalQueue() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2}) sigaddset(&signals, signal);
  struct sigaction hangup{};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // nohup ignores it
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // An ignored SIGCHLD would discard exit statuses. A closed pipe or a file size limit must give an error
  // instead of killing the run silently.
  if (std::signal(SIGCHLD, SIG_DFL) == SIG_ERR || std::signal(SIGPIPE, SIG_IGN) == SIG_ERR ||
      std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR) {
    throw_errno("cannot set up signals");
  }
  queue_ = Fd(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!queue_.is_open()) throw_errno("cannot set up signals");
}

std::optional<int> SignalQueue::take_stop_request() {
  std::optional<int> request;
  signalfd_siginfo info{};
  while (read(queue_.get(), &info, sizeof info) == sizeof info) {
    const int signal = static_cast<int>(info.ssi_signo);
    if (signal == SIGUSR1 || signal == SIGUSR2) {
      user_signals_.insert(signal);
    } else if (signal != SIGCHLD) {
      request = signal;
    }
  }
  return request;
}

std::string signal_name(int signal) {
  switch (signal) {
    case SIGINT:
      return "SIGINT";
    case SIGTERM:
      return "SIGTERM";
    case SIGKILL:
      return "SIGKILL";
    default:
      return fmt::format("signal {} ({})", signal, strsignal(signal));
  }
}

}  // namespace weft::os
