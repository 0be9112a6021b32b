#pragma once

#include <optional>
#include <string>

#include "base/os/fd.hpp"

namespace weft::os {

/// Turns SIGCHLD and the requests to stop into a readable descriptor, for the rest of the process's life.
/// Make it before any thread, as a thread that does not block them would still receive them.
class SignalQueue {
 public:
  SignalQueue();

  int descriptor() const { return queue_.get(); }
  /// Empties the queue, and gives the request to stop that was in it, if any.
  std::optional<int> take_stop_request();

 private:
  Fd queue_;
};

/// "SIGKILL", "signal 11 (Segmentation fault)"
std::string signal_name(int signal);

}  // namespace weft::os
