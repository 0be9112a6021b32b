#pragma once

#include <vector>

#include "weft/model/graph.hpp"
#include "weft/model/platform.hpp"

namespace weft {

/// What it costs to send files between two nodes.
struct Wire {
  double seconds_per_file = 0;
  double seconds_per_byte = 0;

  Seconds time_for(const Payload& payload) const {
    return Seconds((payload.files * seconds_per_file) + (payload.bytes * seconds_per_byte));
  }
};

/// A platform's connections as a table over zones. A zone is a set of nodes that all have the same links.
class Network {
 public:
  /// A connection is slowed by the greater slowdown of its two nodes.
  explicit Network(const Platform& platform, const PerNode<double>& slowdowns = {});

  std::size_t zone_count() const { return zone_count_; }
  ZoneId zone_of(NodeId node) const { return zones_[node]; }
  /// Gives the wires from this node to the other nodes of each zone, indexed by zone.
  const Wire* wires_from(NodeId node) const { return &wires_[index_of(zones_[node]) * zone_count_]; }
  /// The nodes must be different.
  const Wire& wire(NodeId from, NodeId to) const { return wires_from(from)[index_of(zones_[to])]; }
  /// The rate of the node's own link, which all its transfers share, is that of its fastest connection.
  double own_seconds_per_byte(NodeId node) const;
  /// The mean is over all pairs of different nodes.
  const Wire& mean_wire() const { return mean_wire_; }

 private:
  void find_zones(const Platform& platform, const PerNode<double>& slowdowns);
  void slow_down(const PerNode<double>& slowdowns);
  void average_wires();

  PerNode<ZoneId> zones_;
  std::size_t zone_count_ = 0;
  std::vector<double> zone_sizes_;
  std::vector<Wire> wires_;  // zones × zones
  Wire mean_wire_;
};

}  // namespace weft
