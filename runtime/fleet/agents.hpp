#pragma once

#include <optional>
#include <stdexcept>
#include <variant>

#include "runtime/wire/messages.pb.h"
#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"

namespace weft {

struct Workflow;

struct AgentJoined {
  NodeId node{};
  wire::Hello hello;
  /// It is the process that was lost, so its files are as they were.
  bool kept_files = false;
};

struct AgentReport {
  NodeId node{};
  wire::FromAgent message;
};

/// None of its tasks is running any more.
struct AgentLost {
  NodeId node{};
  std::string why;
  /// It was the coordinator that was away.
  bool is_blameless = false;
};

using AgentEvent = std::variant<AgentJoined, AgentReport, AgentLost>;

/// A run's agents, real or simulated, as of the last event that was taken from them.
class Agents {
 public:
  Agents() = default;
  Agents(const Agents&) = delete;
  Agents& operator=(const Agents&) = delete;
  virtual ~Agents() = default;

  virtual bool is_up(NodeId node) const = 0;
  /// Empty if it has never joined.
  virtual const wire::Hello& hello(NodeId node) const = 0;
  /// It arrives once and in order, unless the agent is lost first.
  virtual void send(NodeId node, const wire::ToAgent& message) = 0;
  /// Tries to start a new agent on a lost node.
  virtual void restart(NodeId node) = 0;
  /// The workflow that they were started for is about to go. This one lasts until the next call.
  virtual void on_grown(const Workflow& /*workflow*/) {}
  /// They are idle, and the run has no more use for them.
  virtual void give_back(const std::vector<NodeId>& /*nodes*/) {}
};

/// Thrown when a signal asks weft to stop.
class StopRequested : public std::runtime_error {
 public:
  explicit StopRequested(int signal);
};

/// Agents whose events come in real time.
class LiveAgents : public Agents {
 public:
  /// Empty if nothing happens in time. Throws StopRequested.
  virtual std::optional<AgentEvent> next_event(Seconds timeout) = 0;
  /// One that has come already.
  virtual std::optional<AgentEvent> event_at_hand() = 0;
};

}  // namespace weft
