#include "planner/model/pools.hpp"

namespace weft {

std::vector<Draw> draws_of(const Rules& rules, const Platform& platform, std::span<const NodeId> nodes) {
  std::vector<Draw> draws;
  for (const ResourceNeed& need : rules.resources) {
    // The GPUs themselves are counted already.
    if (need.is_gpu_type()) continue;
    std::optional<std::int64_t> of_all = need.limit;
    bool is_on_nodes = false;
    for (const NodeId node : nodes) {
      const std::optional<Supplies>& supplies = platform.nodes[node].supplies;
      if (!supplies || !supplies->contains(need.name)) continue;
      const Supply& supply = supplies->at(need.name);
      is_on_nodes = !supply.is_shared;
      if (is_on_nodes) draws.push_back({{need.name, node}, need.count, supply.count});
      if (!is_on_nodes) of_all = std::min(supply.count, of_all.value_or(supply.count));
    }
    if (of_all || !is_on_nodes) draws.push_back({{need.name}, need.count, of_all.value_or(need.count)});
  }
  return draws;
}

}  // namespace weft
