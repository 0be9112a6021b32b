#pragma once

#include "weft/status/run_status.hpp"

namespace weft {

/// A run's graph with each sweep collapsed into one box. If that leaves too many boxes to read, steps whose
/// names differ only in digits share a box, and if need be, all tasks of one depth do.
struct CollapsedGraph {
  struct Box {
    std::string name;
    /// The length of the longest path from an entry to this box, counted in boxes.
    std::size_t level = 0;
  };

  std::vector<Box> boxes;
  PerTask<std::size_t> box_of;
  /// Each arrow goes from a lower level to a higher one.
  std::vector<std::pair<std::size_t, std::size_t>> arrows;
};

CollapsedGraph collapse_graph(const RunStatus& status);

}  // namespace weft
