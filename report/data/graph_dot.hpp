#pragma once

#include <string>

#include "weft/model/workflow.hpp"

namespace weft::report {

struct Drawing {
  /// Unless the drawing is folded or has joins, weft reads it back with the same graph, run times and sizes.
  std::string dot;
  std::size_t boxes = 0;
  std::size_t arrows = 0;
};

/// Draws a box for each task. If `folded` is set, it draws one for each sweep, or for each program of a
/// trace.
Drawing draw_graph(const Workflow& workflow, bool folded);

}  // namespace weft::report
