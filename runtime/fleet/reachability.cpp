#include "runtime/fleet/reachability.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runtime/fleet/probe.hpp"

namespace weft {
namespace {

std::string firewall_mend(const wire::Listening& listening) {
  return fmt::format(
      "the site's admin can open {} between the nodes, or name open ones with Ports= in weft.conf; "
      "WEFT_INTERFACE chooses another network",
      ports_text(listening));
}

void add_node(Unreachable& group, const std::string& node, const std::string& what) {
  if (group.nodes.empty()) group.what = what;
  if (std::ranges::count(group.nodes, node) == 0) group.nodes.push_back(node);
}

}  // namespace

std::string ports_text(const wire::Listening& listening) {
  if (listening.lowest_port() == 0) return "the TCP ports of net.ipv4.ip_local_port_range";
  return fmt::format("TCP ports {}-{} ({})", listening.lowest_port(), listening.highest_port(),
                     listening.setting());
}

std::vector<Unreachable> find_absent_nodes(const Fleet& fleet) {
  Unreachable blocked{.mend = firewall_mend(fleet.listening())};
  Unreachable failed;
  Unreachable unstarted{
      .mend = "see that it is up, that it has the weft program at the same path, and that srun works there",
      .may_be_down = true};
  for (const NodeId node : fleet.nodes()) {
    if (fleet.is_up(node)) continue;
    const std::string& name = fleet.name(node);
    const std::string& why = fleet.failure(node);
    if (why.starts_with(wire::kCannotReachCoordinator)) {
      add_node(blocked, name, fmt::format("{} {}", name, why));
    } else if (!why.empty()) {
      add_node(failed, name, fmt::format("the agent on {} ended: {}", name, why));
    } else {
      add_node(
          unstarted, name,
          fmt::format("Slurm {} an agent on {}",
                      fleet.has_launcher_ended(node) ? "could not start" : "has still not started", name));
    }
  }
  std::vector groups{blocked, failed, unstarted};
  std::erase_if(groups, [](const Unreachable& group) { return group.nodes.empty(); });
  return groups;
}

std::optional<Unreachable> find_isolated_nodes(Fleet& fleet, std::string_view own_node) {
  std::vector<NodeId> ring;
  for (const NodeId node : fleet.nodes()) {
    if (fleet.is_up(node)) ring.push_back(node);
  }
  if (ring.size() < 2) return std::nullopt;
  PerNode<NodeId> next(fleet.size());
  for (std::size_t index = 0; index < ring.size(); ++index) {
    const NodeId called = next[ring[index]] = ring[(index + 1) % ring.size()];
    wire::ToAgent request;
    *request.mutable_measure_link()->mutable_peer() = fleet.hello(called).peer_endpoint();
    request.mutable_measure_link()->set_only_connects(true);
    fleet.send(ring[index], request);
  }
  std::vector<AgentReport> answers = await_answers(fleet, ring);
  std::ranges::sort(answers, {}, &AgentReport::node);
  Unreachable isolated{.mend = firewall_mend(fleet.listening())};
  for (const auto& [caller, answer] : answers) {
    if (answer.link().failure().empty() || !fleet.is_up(next[caller])) continue;
    fleet.note_cannot_connect(caller);
    const std::string& called = fleet.name(next[caller]);
    add_node(isolated, called == own_node ? fleet.name(caller) : called,
             fmt::format("{} cannot reach {} at {}", fleet.name(caller), called, answer.link().failure()));
  }
  return isolated.nodes.empty() ? std::nullopt : std::optional(std::move(isolated));
}

}  // namespace weft
