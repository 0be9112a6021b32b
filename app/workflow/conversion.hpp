#pragma once

#include <string>

#include "app/observer.hpp"
#include "report/data/graph_dot.hpp"

namespace weft::app {

/// Gives another tool's workflow or platform, or the jobs that a run has captured, as weft's YAML. It writes
/// the scripts of those jobs beside `output`, which is empty if the result is to be printed.
std::string convert_to_yaml(const std::string& path, const std::string& output, Observer& observer);

/// Runs Graphviz's `dot`, so that weft on a compute node needs none of its drawing libraries.
std::string convert_to_svg(const report::Drawing& drawing);

}  // namespace weft::app
