#include "planner/search/node_subsets.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <set>

#include "planner/schedulers/placement/placement.hpp"

namespace weft {
namespace {

double power_of(const Node& node) { return node.speed * node.capacity.cores; }

}  // namespace

std::vector<std::vector<NodeId>> node_subsets(const Costs& costs) {
  constexpr std::size_t kMostZones = 3;
  constexpr std::size_t kEverySizeUpTo = 8;
  const auto power_at = [&](NodeId node) { return power_of(costs.platform().nodes[node]); };
  std::vector<NodeId> all;
  for (const NodeId node : costs.nodes()) all.push_back(node);
  const std::vector<NodeId> as_listed = all;
  std::ranges::stable_sort(all, std::greater(), power_at);

  std::vector<std::pair<double, std::vector<NodeId>>> zones(costs.network().zone_count());
  for (const NodeId node : all) {
    auto& [power, nodes] = zones[index_of(costs.network().zone_of(node))];
    power += power_at(node);
    nodes.push_back(node);
  }
  std::ranges::sort(zones, std::greater());
  zones.resize(std::min(zones.size(), kMostZones));
  // A wide workflow wants the most cores, and a chain the fastest.
  const auto speed_of = [&](NodeId node) { return costs.platform().nodes[node].speed; };
  std::set<std::vector<NodeId>> subsets{{*std::ranges::max_element(all, {}, speed_of)}};
  const auto add_prefixes = [&](const std::vector<NodeId>& nodes) {
    const auto add_first = [&](std::size_t size) {
      std::vector<NodeId> first(nodes.begin(), nodes.begin() + static_cast<std::ptrdiff_t>(size));
      std::ranges::sort(first);
      subsets.insert(std::move(first));
    };
    for (std::size_t size = 1; size < nodes.size();
         size += size < kEverySizeUpTo ? 1 : std::bit_floor(size) / 2)
      add_first(size);
    if (!nodes.empty()) add_first(nodes.size());
  };
  add_prefixes(all);
  add_prefixes(as_listed);
  for (const auto& zone : zones) add_prefixes(zone.second);

  std::vector<std::vector<NodeId>> by_size(subsets.begin(), subsets.end());
  std::ranges::stable_sort(by_size, {}, &std::vector<NodeId>::size);
  return by_size;
}

Seconds time_for_all_work(std::span<const NodeId> nodes, const Costs& costs) {
  Seconds work{0};
  for (const TaskId task : costs.tasks()) {
    if (std::ranges::none_of(nodes, [&](NodeId node) { return costs.can_run(task, node); })) return kNever;
    work += costs.least_work(task) * costs.needs(task).cores;
  }
  double power = 0;
  for (const NodeId node : nodes) power += power_of(costs.platform().nodes[node]);
  return work / power;
}

Schedule schedule_among(std::span<const NodeId> nodes, std::span<const TaskId> order, const Costs& costs) {
  Placement placement(costs);
  for (const TaskId vertex : order) placement.place_among(vertex, nodes);
  return std::move(placement).take();
}

}  // namespace weft
