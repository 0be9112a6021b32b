#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "weft/model/platform.hpp"

namespace weft::slurm {

template <class Merit>
std::vector<NodeId> best_first(const Platform& platform, Merit merit) {
  std::vector<NodeId> nodes;
  for (const NodeId node : platform.nodes.ids()) nodes.push_back(node);
  std::ranges::stable_sort(nodes, std::greater(), merit);
  return nodes;
}

template <class Wanted>
Platform nodes_where(const Platform& platform, Wanted wanted) {
  std::vector<NodeId> kept;
  for (const NodeId node : platform.nodes.ids()) {
    if (wanted(platform.nodes[node])) kept.push_back(node);
  }
  return platform.subset(kept);
}

/// Orders the nodes by their speed times their cores. Of two equals, the one with fewer GPUs comes first.
std::vector<NodeId> most_capable_first(const Platform& platform);

/// Puts the nodes of `platform` in the order of `all`, which is Slurm's. Slurm makes the first the batch
/// host.
Platform in_order_of(const Platform& all, const Platform& platform);

/// Gives the least of each resource that any node has.
Resources least_capacity_in(const Platform& platform);

}  // namespace weft::slurm
