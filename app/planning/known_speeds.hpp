#pragma once

#include <cstdint>
#include <string>

#include "runtime/store/probe_cache.hpp"
#include "weft/model/platform.hpp"

// Slurm's node records have no speeds or links. These add them without running anything.
namespace weft::cli {

/// For all users to plan from. It keeps what that holds of other nodes, and gives its path.
os::Path add_to_site_platform(const Platform& measured);

/// From the site's platform, else from the user's earlier probes.
ProbeCache known_nodes(const std::string& cluster);
/// Applies that. Gives a caveat for the user if some nodes were never measured.
std::string recall_speeds(const std::string& cluster, Platform& recorded);

/// A run goes on even if what it measured cannot be kept.
void save_or_warn(const ProbeCache& memory);

enum class MissingNodes : std::uint8_t { refuse, leave_out };

/// From a platform file, in the records' order. A node has no more cores or memory than either says, and the
/// features of both.
Platform as_stated(const Platform& recorded, const Platform& stated, MissingNodes missing);

}  // namespace weft::cli
