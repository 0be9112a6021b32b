#include "weft/model/platform.hpp"

#include <algorithm>

namespace weft {

std::optional<NodeId> Platform::find(std::string_view name) const {
  for (const NodeId node : nodes.ids()) {
    if (nodes[node].name == name) return node;
  }
  return std::nullopt;
}

double Platform::mean_speed() const {
  double total = 0;
  for (const Node& node : nodes) total += node.speed;
  return total / static_cast<double>(nodes.size());
}

bool Platform::has_clouds() const { return std::ranges::any_of(nodes, &Node::is_rented); }

bool Platform::has_prices() const {
  return std::ranges::any_of(nodes, [](const Node& node) { return node.tariff.has_value(); });
}

void Platform::set_missing_tariffs(const Tariff& tariff) {
  for (Node& node : nodes) node.tariff = node.tariff.value_or(tariff);
}

Platform Platform::subset(const std::vector<NodeId>& kept) const {
  Platform part{.network = network, .transfer_cpu_seconds_per_byte = transfer_cpu_seconds_per_byte};
  PerNode<std::optional<NodeId>> new_id(nodes.size());
  for (const NodeId node : kept) new_id[node] = part.nodes.add(nodes[node]);
  const auto renumber = [&](const std::vector<NodeId>& side) {
    std::vector<NodeId> renumbered;
    for (const NodeId node : side) {
      if (const auto id = new_id[node]) renumbered.push_back(*id);
    }
    return renumbered;
  };
  for (const Link& link : links) {
    Link inside{renumber(link.from), renumber(link.to), link.connection};
    if (!inside.from.empty() && !inside.to.empty()) part.links.push_back(std::move(inside));
  }
  return part;
}

void Platform::connect(const PerNode<Connection>& interfaces) {
  // A smaller difference is measurement noise, and links for it would only hide the real ones.
  constexpr double kNotablySlower = 0.9;
  std::vector<NodeId> all;
  for (const NodeId node : nodes.ids()) all.push_back(node);
  std::vector<NodeId> fastest_first = all;
  const auto rate = [&](NodeId node) { return interfaces[node].bandwidth.bytes_per_second; };
  std::ranges::stable_sort(fastest_first, std::greater(), rate);

  network = interfaces[fastest_first[(nodes.size() - 1) / 2]];
  links.clear();
  for (const NodeId node : fastest_first) {
    if (rate(node) < kNotablySlower * network.bandwidth.bytes_per_second) {
      links.push_back({{node}, all, interfaces[node]});
    }
  }
}

}  // namespace weft
