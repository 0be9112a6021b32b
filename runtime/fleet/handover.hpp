#pragma once

#include <array>
#include <cstdint>

namespace weft {

/// What a coordinator leaves for the next one in its job, which takes its agents over by listening on the
/// same port with the same key. It lies in memory that they share with their supervisor, so the key is in no
/// file.
struct Handover {
  /// The number of the latest coordinator.
  int epoch = 0;
  /// This ends with a NUL.
  std::array<char, 41> secret_key{};
  /// This is zero while there are no agents.
  std::uint32_t port = 0;
  /// The run folder has the agents' platform and a plan.
  bool is_planned = false;

  bool has_agents() const { return port != 0; }
  bool has_tasks() const { return has_agents() && is_planned; }
};

}  // namespace weft
