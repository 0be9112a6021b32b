#pragma once

#include "tests/chaos/simulated_agent.hpp"
#include "weft/engine/commands.hpp"

namespace weft::test {

/// Slurm, as the further jobs of a run meet it. It starts their agents, and ends them.
class SimulatedQueue {
 public:
  enum class State : std::uint8_t { pending, running, failed, stopped, node_failed };

  struct Job {
    bool has_ended() const { return state != State::pending && state != State::running; }

    AskForJob ask;
    /// What the coordinator that asked called its nodes.
    std::vector<std::string> names;
    /// While it is pending, this is when it will start.
    Seconds start{0};
    State state = State::pending;
    /// It can run tasks until then. Its time limit is a little later.
    Seconds deadline = kNever;
    /// Slurm signals its agents at the first of these times, and kills them at the second.
    Seconds signal = kNever;
    Seconds kill = kNever;
    std::vector<std::uint32_t> processes;
    /// The run has ended it, so the next coordinator does not find it.
    bool is_released = false;
  };

  SimulatedQueue(World& world, InvariantChecker& checker, SimulatedAgent::All& agents, int own_job)
      : world_(&world), checker_(&checker), agents_(&agents), own_job_(own_job) {}

  /// The name under which that agent of the job joins.
  static std::string alias_of(const std::string& id, std::size_t rank);

  /// Returns the job's id.
  std::string submit(const AskForJob& ask, std::vector<std::string> names);
  void release(const std::string& id);
  void advance();

  /// These are by id. A job that has both ended and been released is gone.
  const std::map<std::string, Job>& jobs() const { return jobs_; }

 private:
  void start(const std::string& id, Job& job);
  void advance_running(Job& job);
  void stop(Job& job, Seconds delay);
  void end(Job& job, State state);

  World* world_;
  InvariantChecker* checker_;
  SimulatedAgent::All* agents_;
  int own_job_;
  int submitted_ = 0;
  std::map<std::string, Job> jobs_;
};

}  // namespace weft::test
