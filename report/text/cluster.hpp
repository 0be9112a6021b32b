#pragma once

#include "weft/model/cluster_info.hpp"

namespace weft::report {

/// Nodes that are alike and in one state share a row.
std::string cluster_text(const ClusterInfo& cluster);
std::string cluster_json(const ClusterInfo& cluster);

}  // namespace weft::report
