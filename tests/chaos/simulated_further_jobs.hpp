#pragma once

#include <deque>

#include "runtime/fleet/agent_sessions.hpp"
#include "tests/chaos/simulated_queue.hpp"
#include "weft/status/run_status.hpp"

namespace weft::test {

/// Does for one coordinator what app::FurtherJobs and app::ElasticAgents do, with the simulated queue. It
/// also checks what the coordinator asks for.
class SimulatedFurtherJobs {
 public:
  /// It gives the platform's further nodes names that no other coordinator has used.
  SimulatedFurtherJobs(World& world, InvariantChecker& checker, SimulatedQueue& queue,
                       AgentSessions& sessions, int coordinator);

  const Platform& platform() const { return platform_; }
  /// Takes over the jobs that the journal knows, and cancels the others. Returns the nodes of those that have
  /// started.
  std::vector<NodeId> take_over(const RunStatus& past);
  std::vector<InheritedJob> inherited() const;

  void ask(const AskForJob& ask);
  void end(NodeId node);
  void end_all();
  void withdraw_queued();

  /// Submits a job, and looks at the queue.
  void poll();
  /// This gives the sessions' events too.
  std::optional<AgentEvent> take_event();
  void require_same_jobs_in(const RunStatus& status) const;

 private:
  struct Job {
    AskForJob ask;
    /// The id is empty until Slurm has taken the job.
    std::string id;
    bool has_started = false;
    /// Its end has been told.
    bool is_over = false;
  };

  std::vector<NodeId> nodes_of(const Job& job) const;
  void require_within_quotas() const;
  void expect_agents(const Job& job);
  void submit(Job& job);
  void review(Job& job);
  JobEvent start_of(const Job& job) const;
  void start_if_joined(Job& job);
  /// Gives false for an event of an agent whose job has not started.
  bool is_for_caller(const AgentEvent& event);

  World* world_;
  InvariantChecker* checker_;
  SimulatedQueue* queue_;
  AgentSessions* sessions_;
  Platform platform_;
  /// These are by their first nodes.
  std::map<NodeId, Job> jobs_;
  /// How long ago each inherited job started, if it has.
  std::map<NodeId, std::optional<Seconds>> inherited_ages_;
  /// The first come before the sessions' events, and the ends after them.
  std::deque<JobEvent> events_;
  std::deque<JobEvent> ends_;
};

}  // namespace weft::test
