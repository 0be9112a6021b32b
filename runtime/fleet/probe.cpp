#include "runtime/fleet/probe.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

namespace weft {
namespace {

void ask_speed(Fleet& fleet, NodeId node, int threads, bool quick) {
  wire::ToAgent request;
  request.mutable_measure_speed()->set_quick(quick);
  request.mutable_measure_speed()->set_threads(threads);
  fleet.send(node, request);
}

NodeId next_in_ring(const Fleet& fleet, NodeId node) {
  return static_cast<NodeId>((index_of(node) + 1) % fleet.size());
}

void ask_link(Fleet& fleet, NodeId sender, bool quick) {
  wire::ToAgent request;
  *request.mutable_measure_link()->mutable_peer() = fleet.hello(next_in_ring(fleet, sender)).peer_endpoint();
  request.mutable_measure_link()->set_quick(quick);
  fleet.send(sender, request);
}

std::optional<Connection> link_from(const Fleet& fleet, const AgentReport& answer) {
  const wire::LinkMeasured& measured = answer.message.link();
  const Connection link{{measured.bytes_per_second()}, Seconds(measured.latency_seconds())};
  const std::string pair = fleet.name(answer.node) + " to " + fleet.name(next_in_ring(fleet, answer.node));
  if (link.bandwidth.bytes_per_second <= 0) {
    spdlog::warn("{}: no connection", pair);
    return std::nullopt;
  }
  spdlog::info("{}: {}, {}", pair, to_text(link.bandwidth), to_text(link.latency));
  return link;
}

/// Returns the senders of each round. No node is in two links at once, so an odd ring needs a third round.
std::vector<std::vector<NodeId>> ring_rounds(const Fleet& fleet) {
  if (fleet.size() < 2) return {};
  if (fleet.size() == 2) return {{NodeId{0}}};
  std::vector<std::vector<NodeId>> rounds(2 + (fleet.size() % 2));
  for (const NodeId node : fleet.nodes()) {
    const bool closes_ring = index_of(node) + 1 == fleet.size();
    (closes_ring ? rounds.back() : rounds[index_of(node) % 2]).push_back(node);
  }
  return rounds;
}

void keep_best(std::optional<Connection>& best, const Connection& link) {
  best = best ? Connection{std::max(best->bandwidth, link.bandwidth), std::min(best->latency, link.latency)}
              : link;
}

}  // namespace

std::vector<AgentReport> await_answers(Fleet& fleet, std::vector<NodeId> asked) {
  constexpr Seconds kTimeout{120};
  std::erase_if(asked, [&](NodeId node) { return !fleet.is_up(node); });
  std::vector<AgentReport> answers;
  while (!asked.empty()) {
    auto event = fleet.next_event(kTimeout);
    if (!event) throw std::runtime_error("an agent did not finish measuring its node");
    std::erase(asked, std::visit([](const auto& any) { return any.node; }, *event));
    if (auto* answer = std::get_if<AgentReport>(&*event)) answers.push_back(std::move(*answer));
  }
  return answers;
}

void apply_hellos(const Fleet& fleet, Platform& platform) {
  for (const NodeId id : fleet.nodes()) {
    const wire::Hello& hello = fleet.hello(id);
    if (hello.cores() == 0) continue;
    Node& node = platform.nodes[id];
    node.capacity = {std::min(node.capacity.cores, hello.cores()),
                     std::min(node.capacity.memory, Bytes{hello.memory_bytes()}),
                     std::min(node.capacity.gpus, hello.gpus_size())};
    node.topology = hello.topology();
  }
}

void measure_speeds(Fleet& fleet, Platform& platform) {
  std::vector<NodeId> all;
  for (const NodeId node : fleet.nodes())
    ask_speed(fleet, all.emplace_back(node), fleet.hello(node).cores(), false);
  for (const auto& [node, answer] : await_answers(fleet, all)) {
    spdlog::info("{} has speed {:.3f}", fleet.name(node), answer.speed().speed());
    platform.nodes[node].speed = answer.speed().speed();
    platform.nodes[node].cpu_share = answer.speed().cpu_share();
  }
}

std::optional<double> measure_shared_speed(Fleet& fleet, int threads, bool quick) {
  ask_speed(fleet, NodeId{0}, threads, quick);
  const std::vector<AgentReport> answers = await_answers(fleet, {NodeId{0}});
  return answers.empty() ? std::nullopt : std::optional(answers.front().message.speed().speed());
}

std::optional<Connection> measure_shared_link(Fleet& fleet, bool quick) {
  if (fleet.size() < 2) return std::nullopt;
  ask_link(fleet, NodeId{0}, quick);
  const std::vector<AgentReport> answers = await_answers(fleet, {NodeId{0}});
  return answers.empty() ? std::nullopt : link_from(fleet, answers.front());
}

PerNode<std::optional<Connection>> measure_interfaces(Fleet& fleet, Platform& platform) {
  std::vector<double> costs;
  PerNode<std::optional<Connection>> interfaces(fleet.size());
  for (std::vector<NodeId>& senders : ring_rounds(fleet)) {
    std::erase_if(senders, [&](NodeId node) { return !fleet.can_connect(node); });
    for (const NodeId sender : senders) ask_link(fleet, sender, false);
    for (const AgentReport& answer : await_answers(fleet, senders)) {
      const auto link = link_from(fleet, answer);
      if (!link) continue;
      costs.push_back(answer.message.link().cpu_seconds_per_byte());
      keep_best(interfaces[answer.node], *link);
      keep_best(interfaces[next_in_ring(fleet, answer.node)], *link);
    }
  }
  std::ranges::sort(costs);
  if (!costs.empty()) platform.transfer_cpu_seconds_per_byte = costs[costs.size() / 2];
  spdlog::info("a transfer takes {} of processor time for each GB",
               to_text(Seconds(platform.transfer_cpu_seconds_per_byte * 1e9)));
  return interfaces;
}

}  // namespace weft
