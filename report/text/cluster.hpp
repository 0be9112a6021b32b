#pragma once

#include "weft/status/cluster_info.hpp"

namespace weft::report {

/// Identical nodes in the same state share a row.
std::string cluster_text(const ClusterInfo& cluster);
std::string cluster_json(const ClusterInfo& cluster);

}  // namespace weft::report
