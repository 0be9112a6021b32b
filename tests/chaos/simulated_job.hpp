#pragma once

#include "runtime/fleet/agent_sessions.hpp"
#include "tests/chaos/simulated_queue.hpp"

namespace weft::test {

/// The agents of one job and of its further jobs, which may outlive its coordinators.
class SimulatedJob {
 public:
  SimulatedJob(World& world, InvariantChecker& checker, int number)
      : world_(&world), checker_(&checker), number_(number), queue_(world, checker, agents_, number) {}
  SimulatedJob(const SimulatedJob&) = delete;
  SimulatedJob& operator=(const SimulatedJob&) = delete;

  SimulatedQueue& queue() { return queue_; }
  void start_agent(NodeId node);
  /// The next coordinator may hear from the wrong one.
  bool has_had_several_agents(NodeId node) const { return launched_.count(node) > 1; }
  void on_planned() { is_planned_ = true; }
  bool is_planned() const { return is_planned_; }
  /// Slurm tells every agent of the job itself to end its tasks and exit.
  void preempt();
  /// Moves the world on by one step. `sessions` is null while there is no coordinator.
  void advance(AgentSessions* sessions);
  void advance_by(Seconds time, AgentSessions* sessions = nullptr);

 private:
  void inject_node_faults();

  World* world_;
  InvariantChecker* checker_;
  int number_;
  SimulatedAgent::All agents_;
  SimulatedQueue queue_;
  std::multiset<NodeId> launched_;
  bool is_planned_ = false;
};

}  // namespace weft::test
