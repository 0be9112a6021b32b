#pragma once

#include "runtime/coordinator/coordinator.hpp"
#include "runtime/fleet/agent_sessions.hpp"
#include "runtime/results/resumption.hpp"
#include "tests/chaos/simulated_agent.hpp"
#include "tests/chaos/simulated_journal.hpp"

namespace weft::test {

/// One coordinator, which takes the run up as `weft run --resume` does, and its agents.
class Epoch : private Agents {
 public:
  Epoch(World& world, Referee& referee, SimulatedJournal& journal, int number);

  /// Gives the run's state once it has ended. Throws a Crash.
  RunState coordinate(const Workspace& workspace, journal::Medium& record_file,
                      const TaskResults::Scope& scope);
  /// After that, the agents find themselves alone until the next coordinator may start.
  void leave_agents_alone();

 private:
  bool is_up(NodeId node) const override { return sessions_.is_up(node); }
  const wire::Hello& hello(NodeId node) const override { return sessions_.hello(node); }
  void send(NodeId node, const wire::ToAgent& message) override { sessions_.post(node, message); }
  void restart(NodeId node) override;
  void on_grown(const Workflow& /*left*/) override {
    if (dynamic_workflow_) referee_->on_workflow(dynamic_workflow_->whole());
  }

  void advance_world(bool has_coordinator);
  void strike_nodes();

  World* world_;
  Referee* referee_;
  SimulatedJournal* journal_;
  int number_;
  std::optional<DynamicWorkflow> dynamic_workflow_;
  AgentSessions sessions_;
  SimulatedAgent::All agents_;
  std::uint32_t processes_ = 0;
};

}  // namespace weft::test
