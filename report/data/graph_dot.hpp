#pragma once

#include <string>

#include "weft/model/workflow.hpp"

namespace weft::report {

struct Drawing {
  /// Unless it is folded or has joins, weft reads it back as the same graph, run times and sizes.
  std::string dot;
  std::size_t boxes = 0;
  std::size_t arrows = 0;
};

/// A box for each task, or if `folded`, for each sweep and each program of a described workflow.
Drawing draw_graph(const Workflow& workflow, bool folded);

}  // namespace weft::report
