#include "planner/simulator/shared_links.hpp"

#include <algorithm>

namespace weft {

SharedLinks::SharedLinks(const Costs& costs)
    : network_(&costs.network()), takes_processors_(costs.platform().transfer_cpu_seconds_per_byte > 0) {
  for (const NodeId node : costs.nodes()) {
    ports_.insert(ports_.end(), 2, {.own_rate = 1 / network_->own_seconds_per_byte(node)});
    const Node& host = costs.platform().nodes[node];
    ports_.push_back({.own_rate = takes_processors_ ? host.capacity.cores * host.cpu_share /
                                                          costs.platform().transfer_cpu_seconds_per_byte
                                                    : kNever.count()});
  }
}

void SharedLinks::reach(PortIndex port) {
  if (!std::exchange(ports_[port].is_reached, true)) reached_.push_back(port);
}

void SharedLinks::add(Tag tag, NodeId from, NodeId to, double bytes) {
  if (unused_.empty()) {
    unused_.push_back(static_cast<FlowIndex>(flows_.size()));
    flows_.emplace_back();
  }
  const FlowIndex index = unused_.back();
  unused_.pop_back();
  flows_[index] = {
      .tag = tag,
      .ports = {port_of(from, out), port_of(to, in), port_of(from, processors), port_of(to, processors)},
      .most_rate = 1 / network_->wire(from, to).seconds_per_byte,
      .bytes_left = bytes};
  for (const PortIndex port : ports_of(flows_[index])) {
    ports_[port].flows.push_back(index);
    reach(port);
  }
}

void SharedLinks::scale(NodeId node, double share) {
  for (const PortIndex port : {port_of(node, out), port_of(node, in)}) {
    ports_[port].share = share;
    reach(port);
  }
}

void SharedLinks::allow_load(NodeId node, double share) {
  ports_[port_of(node, processors)].share = share;
  reach(port_of(node, processors));
}

double SharedLinks::load_on(NodeId node) const {
  const Port& port = ports_[port_of(node, processors)];
  double rate = 0;
  for (const FlowIndex flow : port.flows) rate += flows_[flow].rate;
  return rate / port.own_rate;
}

void SharedLinks::remove(FlowIndex index) {
  ends_.erase({flows_[index].end, index});
  unused_.push_back(index);
  for (const PortIndex port : ports_of(flows_[index])) {
    std::erase(ports_[port].flows, index);
    reach(port);
  }
}

SharedLinks::Tag SharedLinks::take_next() {
  const FlowIndex index = ends_.begin()->second;
  remove(index);
  return flows_[index].tag;
}

void SharedLinks::drop_flows_of(NodeId node) {
  for (const PortIndex port : {port_of(node, out), port_of(node, in)}) {
    while (!ports_[port].flows.empty()) remove(ports_[port].flows.back());
  }
}

/// A change can ripple through a whole cluster, but fades as it goes, so flows far from it keep their rates.
void SharedLinks::open_nearby_flows() {
  constexpr std::size_t kEnough = 48;
  const std::size_t changed = reached_.size();
  for (std::size_t next = 0; next < reached_.size() && (next < changed || open_.size() < kEnough); ++next) {
    for (const FlowIndex index : ports_[reached_[next]].flows) {
      if (std::exchange(flows_[index].is_open, true)) continue;
      open_.push_back(index);
      for (const PortIndex port : ports_of(flows_[index])) reach(port);
    }
  }
  for (const PortIndex index : reached_) {
    Port& port = ports_[index];
    port.is_reached = false;
    port.spare = port.own_rate * port.share;
    port.open_flows = 0;
    for (const FlowIndex flow : port.flows) {
      port.spare -= flows_[flow].is_open ? 0 : flows_[flow].rate;
      port.open_flows += flows_[flow].is_open ? 1 : 0;
    }
  }
}

double SharedLinks::fair_rate(const Flow& flow) const {
  double rate = flow.most_rate;
  for (const PortIndex port : ports_of(flow))
    rate = std::min(rate, ports_[port].spare / ports_[port].open_flows);
  return rate;
}

void SharedLinks::set_rate(FlowIndex index, double rate, Seconds now) {
  Flow& flow = flows_[index];
  flow.is_open = false;
  for (const PortIndex port : ports_of(flow)) {
    ports_[port].spare -= rate;
    --ports_[port].open_flows;
  }
  if (rate == flow.rate) return;
  ends_.erase({flow.end, index});
  flow.bytes_left = std::max(0.0, flow.bytes_left - (flow.rate * (now - flow.since).count()));
  flow.rate = rate;
  flow.since = now;
  flow.end = now + Seconds(flow.bytes_left / rate);
  ends_.emplace(flow.end, index);
}

std::vector<NodeId> SharedLinks::settle(Seconds now) {
  constexpr double kRounding = 1 + 1e-9;
  open_nearby_flows();
  while (!open_.empty()) {
    double least = kNever.count();
    for (const FlowIndex index : open_) least = std::min(least, fair_rate(flows_[index]));
    std::erase_if(open_, [&](FlowIndex index) {
      if (fair_rate(flows_[index]) > least * kRounding) return false;
      set_rate(index, least, now);
      return true;
    });
  }
  std::vector<NodeId> loaded;
  for (const PortIndex port : reached_) {
    if (port % side_count == processors) loaded.push_back(NodeId{port / side_count});
  }
  reached_.clear();
  return loaded;
}

}  // namespace weft
