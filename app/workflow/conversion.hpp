#pragma once

#include <string>

#include "app/observer.hpp"
#include "report/data/graph_dot.hpp"

namespace weft::app {

/// Gives another tool's workflow or platform as weft's YAML.
std::string convert_to_yaml(const std::string& path, Observer& observer);

/// Runs Graphviz's `dot`, so that weft on a compute node needs none of its drawing libraries.
std::string convert_to_svg(const report::Drawing& drawing);

}  // namespace weft::app
