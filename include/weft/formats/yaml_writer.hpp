#pragma once

#include <string>

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

// These write what was read from another format as weft's YAML, which reads back to the same plans. Each
// throws an InputError for a name that is not UTF-8.
namespace weft {

/// The workflow must come from another tool's format. Throws an InputError for a DAGMan node that the YAML
/// cannot express.
std::string to_yaml(const Workflow& workflow);
/// Writes the nodes' cores and speeds, and the connections.
std::string to_yaml(const Platform& platform);

}  // namespace weft
