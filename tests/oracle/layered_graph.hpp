#pragma once

#include <cstdint>
#include <string>

namespace weft::plain {

/// A seeded random graph in layers, as weft's YAML. Tasks take 10 to 100 s, and have one to three parents in
/// the layer before.
struct LayeredGraph {
  int tasks = 100;
  int width = 10;
  int nodes = 8;
  /// A task's time on each node differs from its mean by up to this share. With none, it has one estimate.
  double variation = 0;
  /// The mean time of a transfer, divided by the mean time of a task.
  double transfer_ratio = 1;
  /// The most cores that a task needs. If that is above one, nodes have twice as many.
  int most_cores = 1;
  std::uint32_t seed = 1;
  bool has_local_files = false;

  std::string workflow_yaml() const;
  /// The nodes have speed 1 and links of 1 MB/s.
  std::string platform_yaml() const;
};

}  // namespace weft::plain
