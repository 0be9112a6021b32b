#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/model/ids.hpp"
#include "weft/model/resources.hpp"
#include "weft/model/tariff.hpp"
#include "weft/model/workflow/counted_resource.hpp"

namespace weft {

struct Node {
  std::string name;
  Resources capacity{.cores = 1, .memory = kUnlimitedMemory};
  /// The speed of one core while all are busy, as a multiple of the probe's reference rate.
  double speed = 1;
  std::vector<std::string> features;

  std::optional<Tariff> tariff;
  Billing billing;
  double failures_per_hour = 0;
  /// A description of the hardware, as hwloc found it.
  std::string topology;
  /// The share of a core that a busy thread gets, which is under 1 if there is a CPU quota.
  double cpu_share = 1;
  /// If it is set, this node is a machine type in that cloud, and each task can rent its own machine.
  std::string cloud;
  /// This is empty if they are not known, as outside Slurm.
  std::optional<Supplies> supplies;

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

/// The nodes that a workflow can run on, and the network between them.
struct Platform {
  PerNode<Node> nodes;
  /// The connection between any two nodes that no link names.
  Connection network;
  /// If several links name a pair, the last one wins.
  std::vector<Link> links;

  /// Messages about oddities in the platform's file, and how they were read.
  std::vector<std::string> warnings;
  /// The processor time that transferring a byte takes at each end. Only a probe sets it.
  double transfer_cpu_seconds_per_byte = 0;

  std::optional<NodeId> find(std::string_view name) const;
  double mean_speed() const;
  bool has_clouds() const;
  bool has_prices() const;
  /// Gives the tariff to every node that has none.
  void set_missing_tariffs(const Tariff& tariff);
  /// Gives a platform with only these nodes, in this order.
  Platform subset(const std::vector<NodeId>& kept) const;
  /// Sets the network from each node's own interface: a pair is as fast as its slower end.
  void connect(const PerNode<Connection>& interfaces);
};

}  // namespace weft
