#pragma once

#include "app/observer.hpp"
#include "app/sites/site.hpp"

namespace weft::app {

struct UsableNodes {
  std::vector<NodeId> nodes;
  /// Slurm could not start agents on any of the others, so it may have taken them from the job already.
  bool others_may_be_down = false;
};

/// Gives the nodes that the run should keep, of those on which the fleet has just started. It tells the user
/// about the others, which the caller must give back. Throws if the run cannot use a node that is up, and
/// can neither do without it nor give it back.
UsableNodes nodes_to_keep(Fleet& fleet, const Platform& platform, const Site::Run& run, Observer& observer);

}  // namespace weft::app
