#include "slurm/sizing/node_lists.hpp"

namespace weft::slurm {

std::vector<NodeId> most_capable_first(const Platform& platform) {
  return best_first(platform, [&](NodeId node) {
    const Node& one = platform.nodes[node];
    return std::pair(one.speed * one.capacity.cores, -one.capacity.gpus);
  });
}

Platform in_order_of(const Platform& all, const Platform& platform) {
  std::vector<NodeId> nodes;
  for (const Node& node : all.nodes) {
    if (const auto own = platform.find(node.name)) nodes.push_back(*own);
  }
  return platform.subset(nodes);
}

Resources least_capacity_in(const Platform& platform) {
  Resources least = platform.nodes.begin()->capacity;
  for (const Node& node : platform.nodes) least = least_of(least, node.capacity);
  return least;
}

}  // namespace weft::slurm
