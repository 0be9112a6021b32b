#pragma once

#include <array>
#include <set>
#include <span>
#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// Flows of bytes that share the nodes' links. Each node has a link out and a link in, as fast as its fastest
/// connection; flows get max-min fair shares of those, and no more than their own connection's rate.
/// Where a transfer takes processor time, each end's processors limit it in the same way.
class SharedLinks {
 public:
  /// The caller's name for a flow.
  using Tag = std::uint64_t;

  explicit SharedLinks(const Costs& costs);

  void add(Tag tag, NodeId from, NodeId to, double bytes);
  /// From now on, the node's links carry this share of their own rate.
  void scale(NodeId node, double share);
  /// From now on, flows may take this share of the node's processors.
  void allow_load(NodeId node, double share);
  /// The share of the node's processors that flows take.
  double load_on(NodeId node) const;
  /// Shares the links out anew after changes, which all happened at `now`. Gives the nodes whose load may
  /// have changed.
  std::vector<NodeId> settle(Seconds now);
  Seconds next_end() const { return ends_.empty() ? kNever : ends_.begin()->first; }
  /// Removes the flow that ends first.
  Tag take_next();
  void drop_flows_of(NodeId node);

 private:
  using FlowIndex = std::uint32_t;
  using PortIndex = std::uint32_t;
  enum Side : std::uint8_t { out, in, processors, side_count };
  struct Flow {
    Tag tag = 0;
    std::array<PortIndex, 4> ports{};
    double most_rate = 0;
    /// These were the values at the time `since`.
    double bytes_left = 0;
    double rate = 0;
    Seconds since{0};
    Seconds end = kNever;
    bool is_open = false;
  };
  struct Port {
    double own_rate = 0;
    double share = 1;
    std::vector<FlowIndex> flows;
    // These are used only while the links are being shared out.
    bool is_reached = false;
    double spare = 0;
    int open_flows = 0;
  };

  static PortIndex port_of(NodeId node, Side side) { return (side_count * index_of(node)) + side; }
  std::span<const PortIndex> ports_of(const Flow& flow) const {
    return std::span(flow.ports).first(takes_processors_ ? 4 : 2);
  }
  void reach(PortIndex port);
  void remove(FlowIndex index);
  void open_nearby_flows();
  double fair_rate(const Flow& flow) const;
  void set_rate(FlowIndex index, double rate, Seconds now);

  const Network* network_;
  bool takes_processors_;
  std::vector<Port> ports_;
  std::vector<Flow> flows_;
  std::vector<FlowIndex> unused_;
  std::set<std::pair<Seconds, FlowIndex>> ends_;
  std::vector<PortIndex> reached_;
  std::vector<FlowIndex> open_;
};

}  // namespace weft
