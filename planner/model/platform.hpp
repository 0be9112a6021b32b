#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/model/ids.hpp"
#include "weft/model/resources.hpp"

namespace weft {

struct Node {
  std::string name;
  Resources capacity{.cores = 1, .memory = kUnlimitedMemory};
  /// Of one core while all are busy, as a multiple of the probe's reference rate.
  double speed = 1;
  std::vector<std::string> features;

  double price_per_hour = 0;
  double failures_per_hour = 0;
  /// The hardware in words, as hwloc found it.
  std::string topology;
  /// The processor time that a busy thread gets in a second; under 1 with a quota.
  double cpu_share = 1;
};

struct Connection {
  Bandwidth bandwidth{125e6};
  Seconds latency{0};

  auto operator<=>(const Connection&) const = default;
};

/// Sets the connection between each of `from` and each of `to`, both ways.
struct Link {
  std::vector<NodeId> from;
  std::vector<NodeId> to;
  Connection connection;
};

struct Platform {
  PerNode<Node> nodes;
  /// Between any two nodes that no link names.
  Connection network;
  /// Where several name a pair, the last one holds.
  std::vector<Link> links;

  /// What was odd in its file, and how it was taken.
  std::vector<std::string> warnings;
  /// The processor time that moving a byte takes at each end. Only a probe finds it.
  double transfer_cpu_seconds_per_byte = 0;

  std::optional<NodeId> find(std::string_view name) const;
  /// The given nodes alone, in the given order.
  Platform subset(const std::vector<NodeId>& kept) const;
  /// Sets the network from each node's own interface: a pair is as fast as its slower end.
  void connect(const PerNode<Connection>& interfaces);
};

}  // namespace weft
