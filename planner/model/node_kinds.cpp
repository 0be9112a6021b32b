#include "weft/model/node_kinds.hpp"

#include <map>
#include <tuple>
#include <unordered_set>

namespace weft {

NodeKinds::NodeKinds(const Workflow& workflow, const Platform& platform, const PerNode<double>& slowdowns) {
  std::unordered_set<std::string_view> named;
  for (const Step& step : workflow.steps) {
    for (const auto& [place, time] : step.estimate.by_place) named.insert(place);
  }
  using Traits = std::tuple<double, Resources, std::vector<std::string>, std::string_view, std::string_view,
                            double, std::optional<Supplies>>;
  std::map<Traits, std::uint32_t> kinds;
  for (const NodeId id : platform.nodes.ids()) {
    const Node& node = platform.nodes[id];
    const std::string_view name = named.contains(node.name) ? node.name : std::string_view();
    const double slowdown = slowdowns.empty() ? 1 : slowdowns[id];
    const auto [entry, is_new] = kinds.try_emplace(
        {node.speed, node.capacity, node.features, name, node.topology, slowdown, node.supplies}, size());
    if (is_new) {
      examples_.push_back(id);
      speeds_.push_back(node.speed);
      node_counts_.push_back(0);
    }
    kinds_.add(entry->second);
    ++node_counts_[entry->second];
  }
}

}  // namespace weft
