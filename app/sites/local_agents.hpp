#pragma once

#include <optional>

namespace weft::app {

/// Says how to divide this machine. If either is given, tasks run here even inside a Slurm job.
struct LocalAgents {
  static constexpr int kMost = 256;

  std::optional<int> agents;
  std::optional<int> cores_each;
};

}  // namespace weft::app
