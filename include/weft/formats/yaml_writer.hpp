#pragma once

#include <string>

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

// What other formats describe, as weft's YAML that reads back to the same plans. Each throws an InputError
// for a name that is not UTF-8.
namespace weft {

/// The workflow must be a description.
std::string to_yaml(const Workflow& workflow);
/// Its nodes' cores and speeds, and its connections.
std::string to_yaml(const Platform& platform);

}  // namespace weft
