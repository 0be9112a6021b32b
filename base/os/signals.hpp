#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/os/fd.hpp"

namespace weft::os {

/// Delivers SIGCHLD, SIGUSR1, SIGUSR2 and the stop signals through a readable descriptor, for the rest of the
/// process's life. Make it before any thread starts, because an earlier thread would not block the signals.
class SignalQueue {
 public:
  SignalQueue();

  int descriptor() const { return queue_.get(); }
  /// Empties the queue, and gives the stop signal that was in it, if any.
  std::optional<int> take_stop_request();
  /// Gives those of SIGUSR1 and SIGUSR2 that `take_stop_request` has met since the last call.
  std::set<int> take_user_signals() { return std::exchange(user_signals_, {}); }

 private:
  Fd queue_;
  std::set<int> user_signals_;
};

/// Gives a text such as "SIGKILL" or "signal 11 (Segmentation fault)".
std::string signal_name(int signal);

}  // namespace weft::os
