#pragma once

#include <cstdint>
#include <string>

#include "app/observer.hpp"
#include "runtime/store/probe_cache.hpp"
#include "weft/model/platform.hpp"

// Slurm's node records have no speeds or links. These functions add them without running anything.
namespace weft::app {

/// Adds the nodes to the site's platform file, which all users plan from, and gives the path of that file.
os::Path add_to_site_platform(const Platform& measured, Observer& observer);

/// Gives what the site's platform file says of each node, or else what the user's earlier probes measured.
ProbeCache known_nodes(const std::string& cluster, Observer& observer);

/// Gives the nodes their known speeds and links. If some were never measured, it returns a caveat for the
/// user.
std::string recall_speeds(const std::string& cluster, Platform& recorded, Observer& observer);

/// A failure is only a notice, as it must not stop a run.
void save_or_warn(const ProbeCache& cache, Observer& observer);

/// Takes the speeds from the platform file, and leaves out the nodes that it lacks. Without a file it recalls
/// them, and gives a caveat if some are not known.
std::string add_speeds(Platform& platform, const os::Path& platform_file, Observer& observer);

enum class MissingNodes : std::uint8_t { refuse, leave_out };

/// Gives the recorded nodes, in their order, as a platform file states them. A node has no more cores or
/// memory than either source says, and the features of both.
Platform as_stated(const Platform& recorded, const Platform& stated, MissingNodes missing);

}  // namespace weft::app
