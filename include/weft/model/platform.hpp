#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/model/ids.hpp"
#include "weft/model/resources.hpp"
#include "weft/model/tariff.hpp"

namespace weft {

struct Node {
  std::string name;
  Resources capacity{.cores = 1, .memory = kUnlimitedMemory};
  /// Of one core while all are busy, as a multiple of the probe's reference rate.
  double speed = 1;
  std::vector<std::string> features;

  std::optional<Tariff> tariff;
  Billing billing;
  double failures_per_hour = 0;
  /// The hardware in words, as hwloc found it.
  std::string topology;
  /// The processor time that a busy thread gets in a second; under 1 with a quota.
  double cpu_share = 1;
  /// If it has one, this is a type of machine there, and each task can rent one of its own.
  std::string cloud;

  bool is_rented() const { return !cloud.empty(); }
  double price_per_hour(const Resources& part) const {
    return tariff ? tariff->hourly(part, capacity.cores) : 0;
  }
  double price_per_hour() const { return price_per_hour(capacity); }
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
  bool has_clouds() const;
  bool has_prices() const;
  /// For the nodes that have none.
  void set_missing_tariffs(const Tariff& tariff);
  /// The given nodes alone, in the given order.
  Platform subset(const std::vector<NodeId>& kept) const;
  /// Sets the network from each node's own interface: a pair is as fast as its slower end.
  void connect(const PerNode<Connection>& interfaces);
};

}  // namespace weft
