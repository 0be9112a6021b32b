#pragma once

#include <optional>
#include <stdexcept>
#include <variant>

#include "runtime/wire/messages.pb.h"
#include "weft/base/units.hpp"
#include "weft/engine/commands.hpp"
#include "weft/model/costs.hpp"
#include "weft/model/ids.hpp"

namespace weft {

struct Workflow;

struct AgentJoined {
  NodeId node{};
  wire::Hello hello;
  /// The same process has come back, so its files are as they were.
  bool kept_files = false;
};

struct AgentReport {
  NodeId node{};
  wire::FromAgent message;
};

/// None of the agent's attempts is running any more, except those that were granted patience.
struct AgentLost {
  NodeId node{};
  std::string why;
  /// The coordinator was suspended, so neither the node nor its tasks are at fault.
  bool is_blameless = false;
};

/// Tells of a further job that the run has asked for.
struct JobEvent {
  enum class What : std::uint8_t {
    /// Slurm takes no more jobs for now.
    delayed,
    /// Slurm has taken it, and given it `job_id`.
    queued,
    /// Slurm expects it to start after `time`.
    expected,
    /// All its agents are up, on `hosts`. Each has `each`, and can run tasks for `time`.
    started,
    /// It will not start. With `is_for_good`, nor would another like it.
    failed,
    /// It had started, and is over.
    ended,
  };

  /// The first of the nodes that stand for it.
  NodeId node{};
  What what = What::queued;
  std::string job_id;
  Seconds time{0};
  std::vector<std::string> hosts;
  Resources each;
  std::string why;
  /// If Slurm has ended it, this is its last state, such as PREEMPTED.
  std::string state;
  bool is_for_good = false;
};

using AgentEvent = std::variant<AgentJoined, AgentReport, AgentLost, JobEvent>;

inline NodeId node_of(const AgentEvent& event) {
  return std::visit([](const auto& any) { return any.node; }, event);
}

/// A further job that the last coordinator asked for.
struct InheritedJob {
  NodeId node{};
  std::string job_id;
  Resources each;
  Seconds length{0};
  /// If it had started, it did so this long ago. Its agents need not be up.
  std::optional<JobEvent> started;
  Seconds age{0};
};

/// A run's agents, real or simulated. They appear as of the last event that was taken from them.
class Agents {
 public:
  Agents() = default;
  Agents(const Agents&) = delete;
  Agents& operator=(const Agents&) = delete;
  virtual ~Agents() = default;

  virtual bool is_up(NodeId node) const = 0;
  /// This is empty if the node has never joined.
  virtual const wire::Hello& hello(NodeId node) const = 0;
  /// The message arrives once and in order, unless the agent is lost first.
  virtual void send(NodeId node, const wire::ToAgent& message) = 0;
  /// Says how long the lease of this agent process has surely been over. That is negative while it may hold,
  /// and kNever if the agent's tasks are known to be gone. It is up to date even if events are waiting.
  virtual Seconds overdue(NodeId /*node*/, std::uint64_t /*process*/) { return kNever; }
  /// Tries to start a new agent on a lost node.
  virtual void restart(NodeId node) = 0;
  /// Replaces the workflow, as the old one is about to be destroyed. The new one lasts until the next call.
  virtual void on_grown(const Workflow& /*workflow*/) {}
  /// Releases idle nodes that the run has no more use for.
  virtual void give_back(const std::vector<NodeId>& /*nodes*/) {}

  // These are for an elastic run.
  virtual void ask_for_job(const AskForJob& /*ask*/) {}
  /// No further event tells of the job or of its agents.
  virtual void end_job(NodeId /*node*/) {}
  /// The run is stopping, and may be killed before it can end its jobs.
  virtual void withdraw_queued_jobs() {}
  virtual std::vector<InheritedJob> inherited_jobs() const { return {}; }
};

/// This is thrown when a signal asks weft to stop.
class StopRequested : public std::runtime_error {
 public:
  explicit StopRequested(int signal);
};

/// Agents whose events come in real time.
class LiveAgents : public Agents {
 public:
  /// Returns nothing if no event comes in time. Throws StopRequested.
  virtual std::optional<AgentEvent> next_event(Seconds timeout) = 0;
  /// Returns an event that has come already, without waiting.
  virtual std::optional<AgentEvent> event_at_hand() = 0;
};

}  // namespace weft
