#pragma once

#include <utility>

#include "formats/dagman/dagman_node.hpp"
#include "formats/workflow/origin.hpp"

namespace weft::formats {

/// Reads a DAGMan file, its splices and its rescue file. The workflow has a name and warnings, and no tasks.
std::pair<Workflow, Dag> read_dag(const Origin& origin);

}  // namespace weft::formats
