#pragma once

#include <map>

#include "messages.pb.h"
#include "weft/os/process.hpp"

namespace weft {

/// The child processes that are agents, or that start them.
class Launchers {
 public:
  Launchers();
  Launchers(const Launchers&) = delete;
  Launchers& operator=(const Launchers&) = delete;
  /// Tells the agents to exit, by closing their standard input, and kills whatever then remains.
  ~Launchers();

  void start(const os::Arguments& command, const wire::Bootstrap& bootstrap);
  /// One that has ended since the last call.
  std::optional<os::Exit> reap();

 private:
  std::map<pid_t, os::Fd> inputs_;
};

}  // namespace weft
