#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "base/os/process.hpp"

namespace weft::os {

struct Supervised {
  Exit exit;
  bool was_asked_to_stop = false;
};

/// Forks, which it may only do before any thread starts. In the child it gives nothing, and the child gets
/// SIGTERM if the parent dies. The parent adopts orphans, passes on requests to stop, and returns when the
/// child has ended. Meanwhile it calls `watch` with the child's id, and again within the time that this
/// gives.
std::optional<Supervised> fork_and_supervise(
    const std::function<std::chrono::duration<double>(pid_t)>& watch);

}  // namespace weft::os
