#pragma once

#include <span>

#include "planner/learning/past_run.hpp"
#include "runtime/store/probe_cache.hpp"

namespace weft::app {

/// Gives what is known of the speeds of this cluster's nodes, or nothing outside a cluster.
std::optional<ProbeCache> nodes_of_this_cluster();

/// Asks sacct for the user's earlier jobs of those batch scripts that have no estimate, and that none of the
/// runs knows. It gives nothing if there is no such script, or no answer.
std::optional<PastRun> earlier_jobs_of(const Workflow& workflow, const os::Path& folder,
                                       std::span<const PastRun> runs);

}  // namespace weft::app
