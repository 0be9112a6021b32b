#pragma once

#include "runtime/coordinator/coordinator.hpp"
#include "runtime/fleet/agent_sessions.hpp"
#include "runtime/results/resumption.hpp"
#include "tests/chaos/simulated_agent.hpp"
#include "tests/chaos/simulated_journal.hpp"

namespace weft::test {

/// The life of one coordinator and its agents. It resumes the run as `weft run --resume` does.
class Epoch : private Agents {
 public:
  Epoch(World& world, InvariantChecker& checker, SimulatedJournal& journal, int number);

  /// Returns the state in which the run ended, or throws Crash if the coordinator dies first.
  RunState coordinate(const Workspace& workspace, journal::Medium& record_file,
                      const TaskResults::Scope& scope);
  /// Runs the agents with no coordinator, until their leases have ended and the next one may start.
  void wait_out_agents();

 private:
  bool is_up(NodeId node) const override { return sessions_.is_up(node); }
  const wire::Hello& hello(NodeId node) const override { return sessions_.hello(node); }
  void send(NodeId node, const wire::ToAgent& message) override { sessions_.post(node, message); }
  void restart(NodeId node) override;
  void on_grown(const Workflow& /*left*/) override {
    if (dynamic_workflow_) checker_->on_workflow(dynamic_workflow_->whole());
  }

  void advance_world(bool has_coordinator);
  void inject_node_faults();

  World* world_;
  InvariantChecker* checker_;
  SimulatedJournal* journal_;
  int number_;
  std::optional<DynamicWorkflow> dynamic_workflow_;
  AgentSessions sessions_;
  SimulatedAgent::All agents_;
  std::uint32_t processes_ = 0;
};

}  // namespace weft::test
