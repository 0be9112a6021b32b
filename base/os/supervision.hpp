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

/// Forks, so it must be called before any thread starts. In the child it gives nothing, and the child gets
/// SIGTERM if the parent dies. The parent adopts orphans, forwards stop signals, and returns when the child
/// has ended. Meanwhile it keeps calling `watch` with the child's id, which gives the longest time until the
/// next call.
std::optional<Supervised> fork_and_supervise(
    const std::function<std::chrono::duration<double>(pid_t)>& watch);

}  // namespace weft::os
