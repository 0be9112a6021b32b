#pragma once

#include "weft/status/run_status.hpp"

namespace weft {

/// A run's graph, with each sweep as one box. Where that leaves too many to read, tasks whose names differ
/// only in digits are one; and then all of one depth.
struct Folding {
  struct Box {
    std::string name;
    /// The longest way to it from an entry, counted in boxes.
    std::size_t level = 0;
  };

  std::vector<Box> boxes;
  PerTask<std::size_t> box_of;
  /// From a lower level to a higher.
  std::vector<std::pair<std::size_t, std::size_t>> arrows;
};

Folding fold(const RunStatus& status);

}  // namespace weft
