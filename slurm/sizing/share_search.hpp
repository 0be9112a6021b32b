#pragma once

#include <functional>

#include "slurm/sizing/candidates.hpp"

namespace weft::slurm {

/// What an equal share of several nodes is wanted for.
struct ShareGoal {
  /// The tasks that need the same, and their part of all the work.
  struct Load {
    Resources need;
    double weight = 0;
  };

  /// Each node must give this much.
  Resources need;
  std::size_t fewest_nodes = 1;
  /// The job has more nodes or cores than these only if a task or a minimum calls for that.
  std::size_t most_nodes = 1;
  int most_cores = 1;
  std::vector<Load> loads;
  /// More cores than these, on all nodes together, would not help.
  double useful_cores = 0;
  Bytes own_memory;
  /// Tasks may need more memory than they say, so the job takes its cores' share, up to this much for each.
  Bytes most_memory_per_core = kUnlimitedMemory;
  /// A job that the limits give this much time is preferred to any larger one.
  Seconds time{0};
  /// Gives those of the able nodes that the job must have, or nothing if the able ones cannot do.
  std::function<std::optional<std::vector<NodeId>>(const std::vector<NodeId>& able)> indispensable;
};

struct EqualShare {
  Platform nodes;
  Resources each;
};

/// Finds the share that does the most work within the limits, and of equally good ones the smallest. `ranked`
/// lists the nodes, the best first. Throws an InputError that names the limit if no share can start.
EqualShare find_equal_share(const Candidates& candidates, const Request& request, const Platform& nodes,
                            const std::vector<NodeId>& ranked, const ShareGoal& goal);

}  // namespace weft::slurm
