#include "weft/model/network.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

namespace weft {
namespace {

Wire wire_of(const Connection& connection) {
  return {connection.latency.count(), 1 / connection.bandwidth.bytes_per_second};
}

}  // namespace

Network::Network(const Platform& platform, const PerNode<double>& slowdowns) {
  find_zones(platform, slowdowns);
  zone_sizes_.resize(zone_count_);
  for (const ZoneId zone : zones_) ++zone_sizes_[index_of(zone)];
  wires_.assign(zone_count_ * zone_count_, wire_of(platform.network));
  const auto zones_of = [&](const std::vector<NodeId>& side) {
    std::set<std::size_t> zones;
    for (const NodeId node : side) zones.insert(index_of(zones_[node]));
    return zones;
  };
  for (const Link& link : platform.links) {
    const std::set<std::size_t> far_side = zones_of(link.to);
    for (const std::size_t a : zones_of(link.from)) {
      for (const std::size_t b : far_side) {
        wires_[(a * zone_count_) + b] = wires_[(b * zone_count_) + a] = wire_of(link.connection);
      }
    }
  }
  if (!slowdowns.empty()) slow_down(slowdowns);
  average_wires();
}

double Network::own_seconds_per_byte(NodeId node) const {
  double least = HUGE_VAL;
  for (std::size_t zone = 0; zone < zone_count_; ++zone) {
    if (zone_sizes_[zone] > (zone == index_of(zones_[node]) ? 1 : 0))
      least = std::min(least, wires_from(node)[zone].seconds_per_byte);
  }
  return least;
}

void Network::slow_down(const PerNode<double>& slowdowns) {
  std::vector<double> of_zone(zone_count_);
  for (const NodeId node : zones_.ids()) of_zone[index_of(zones_[node])] = slowdowns[node];
  for (std::size_t pair = 0; pair < wires_.size(); ++pair)
    wires_[pair].seconds_per_byte *= std::max(of_zone[pair / zone_count_], of_zone[pair % zone_count_]);
}

void Network::find_zones(const Platform& platform, const PerNode<double>& slowdowns) {
  // Each side of a link splits the sets so far into the nodes that it names and those that it does not.
  PerNode<std::size_t> labels(platform.nodes.size());
  std::unordered_map<double, std::size_t> by_slowdown;
  for (const NodeId node : slowdowns.ids())
    labels[node] = by_slowdown.try_emplace(slowdowns[node], by_slowdown.size()).first->second;
  std::size_t last_label = by_slowdown.size();
  for (const Link& link : platform.links) {
    for (const std::vector<NodeId>* side : {&link.from, &link.to}) {
      std::unordered_map<std::size_t, std::size_t> renamed;
      for (const NodeId node : *side) {
        const auto [entry, is_new] = renamed.try_emplace(labels[node], last_label + 1);
        if (is_new) ++last_label;
        labels[node] = entry->second;
      }
    }
  }
  std::unordered_map<std::size_t, ZoneId> zones;
  for (const std::size_t label : labels) {
    zones_.add(zones.try_emplace(label, static_cast<ZoneId>(zones.size())).first->second);
  }
  zone_count_ = zones.size();
}

void Network::average_wires() {
  const auto nodes = static_cast<double>(zones_.size());
  if (nodes < 2) return;
  for (std::size_t a = 0; a < zone_count_; ++a) {
    for (std::size_t b = 0; b < zone_count_; ++b) {
      const double pairs = zone_sizes_[a] * (a == b ? zone_sizes_[b] - 1 : zone_sizes_[b]);
      mean_wire_.seconds_per_file += pairs * wires_[(a * zone_count_) + b].seconds_per_file;
      mean_wire_.seconds_per_byte += pairs * wires_[(a * zone_count_) + b].seconds_per_byte;
    }
  }
  mean_wire_.seconds_per_file /= nodes * (nodes - 1);
  mean_wire_.seconds_per_byte /= nodes * (nodes - 1);
}

}  // namespace weft
