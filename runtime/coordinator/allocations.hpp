#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/coordinator/run_context.hpp"

namespace weft {

/// Connects the engine's further jobs with the agents that get them, and with the journal.
class Allocations {
 public:
  explicit Allocations(RunContext& run) : run_(&run) {}

  /// Tells the engine of the jobs that the last coordinator left.
  void inherit();
  void carry_out(const AskForJob& ask) { run_->agents.ask_for_job(ask); }
  void carry_out(const EndJob& end);
  /// Gives the nodes that can run tasks from now on.
  std::vector<NodeId> on(const JobEvent& event);

  /// Why a job last failed to start. It is empty if none has.
  const std::string& last_failure() const { return last_failure_; }

 private:
  const engine::JobTable& table() const { return run_->engine.state().jobs; }
  void record_asking(NodeId node, const std::string& job_id);
  std::vector<NodeId> start(const JobEvent& event, Seconds since);

  RunContext* run_;
  /// Why each job that has failed did, until the engine has ended it.
  std::map<NodeId, std::string> failures_;
  std::string last_failure_;
};

}  // namespace weft
