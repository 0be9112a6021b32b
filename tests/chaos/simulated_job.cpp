#include "tests/chaos/simulated_job.hpp"

namespace weft::test {

void SimulatedJob::start_agent(NodeId node) {
  if (world_->injects("agent not starting", 0.1)) return;
  const std::uint32_t process = ++world_->agents_started;
  launched_.insert(node);
  const SimulatedAgent::Grant grant{node, world_->scenario.platform.nodes[node].capacity};
  agents_.try_emplace(process, *world_, *checker_, grant, number_, process);
}

void SimulatedJob::preempt() {
  for (auto& [process, agent] : agents_) {
    if (world_->scenario.is_own(agent.node())) agent.leave();
  }
}

void SimulatedJob::inject_node_faults() {
  World& world = *world_;
  for (const NodeId node : world.scenario.platform.nodes.ids()) {
    if (!world.injects("partition", world.scenario.stretch > 1 ? 0.008 : 0.003)) continue;
    const double longest = world.random.below(4) == 0 ? 90 : 30;
    const Seconds end = world.now + Seconds(longest * world.random.fraction());
    const std::uint32_t directions = world.random.below(4);
    if (directions != 0) world.inbound_blocked_until[node] = end;
    if (directions != 1) world.outbound_blocked_until[node] = end;
  }
  for (auto agent = agents_.begin(); agent != agents_.end();) {
    const bool dies = world.injects("agent killed", 0.0015);
    if (dies) agent->second.die();
    agent = dies ? agents_.erase(agent) : std::next(agent);
  }
}

void SimulatedJob::advance(AgentSessions* sessions) {
  constexpr Seconds kStep{0.25};
  // This is far longer than any scenario takes on one node.
  constexpr Seconds kTimeToFinish{50'000};
  World& world = *world_;
  world.now += kStep;
  require(world.now < world.faults_end + kTimeToFinish, "the run",
          "does not finish though the faults have stopped");
  if (sessions != nullptr) {
    for (auto& [node, envelope] : sessions->take_due(world.now))
      world.send({node, false, number_, std::move(envelope)});
  }
  inject_node_faults();
  queue_.advance();
  for (const Packet& packet : world.take_arrivals()) {
    if (packet.job != number_) continue;
    if (packet.is_for_coordinator && sessions != nullptr) sessions->receive(packet.envelope, world.now);
    for (auto& [process, agent] : agents_) {
      if (!packet.is_for_coordinator && agent.node() == packet.node) agent.receive(packet.envelope);
    }
  }
  for (auto& [process, agent] : agents_) agent.advance(agents_);
  if (sessions != nullptr) sessions->check(world.now);
}

void SimulatedJob::advance_by(Seconds time, AgentSessions* sessions) {
  for (const Seconds end = world_->now + time; world_->now < end;) advance(sessions);
}

}  // namespace weft::test
