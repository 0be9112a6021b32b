#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>

#include "runtime/fleet/agents.hpp"
#include "runtime/wire/channel.hpp"
#include "weft/base/units.hpp"

namespace weft {

/// The coordinator's side of its session with each agent; wire::Uplink is the other side. It makes events of
/// envelopes, and has no socket and no clock.
class AgentSessions {
 public:
  /// `coordinator` must be higher than that of any earlier coordinator with the same key.
  explicit AgentSessions(wire::Timing timing, std::uint32_t coordinator = 1)
      : timing_(timing), coordinator_(coordinator) {}

  /// Accepts agents of this name from now on. Nodes are numbered in the order in which they are added. Throws
  /// a std::invalid_argument if the name is taken.
  NodeId add_node(const std::string& name);
  /// Adds a node that has no agent to expect yet.
  NodeId add_vacancy();
  /// Forgets the node's agent and its events, and accepts one of this name instead, unless that is empty.
  void reassign(NodeId node, const std::string& name);
  bool has_node(const std::string& name) const { return by_name_.contains(name); }
  NodeId node_named(const std::string& name) const { return by_name_.at(name); }

  /// Returns the sender, if answers to it should go to where this envelope came from.
  std::optional<NodeId> receive(const wire::Envelope& envelope, Seconds now);
  /// Gives up the agents that are silent. Call it at every heartbeat, after receiving all that has come.
  void check(Seconds now);
  /// Gives up an agent whose tasks are known to be gone.
  void on_ended(NodeId node, std::string why, bool is_blameless = false);
  /// Gives up an agent whose attempts are gone, except those with patience.
  void lose(NodeId node, std::string why, bool is_blameless = false);
  /// Gives up the agents that have said that they are exiting. Until the run stops, they are left to fall
  /// silent, because a cancel may reach them before it reaches the coordinator.
  void lose_those_that_left();
  /// See Agents::overdue. It counts up to the last `check`.
  Seconds overdue(NodeId node, std::uint64_t process) const;
  std::vector<std::pair<NodeId, wire::Envelope>> take_due(Seconds now);

  bool has_event() const { return !events_.empty(); }
  std::optional<AgentEvent> take_event();
  /// Drops the message unless the agent is up and its AgentJoined was taken. Otherwise it was meant for an
  /// earlier incarnation.
  void post(NodeId node, const wire::ToAgent& message);

  // These two change only when an event is taken.
  bool is_up(NodeId node) const { return known_[node].is_up; }
  const wire::Hello& hello(NodeId node) const { return known_[node].hello; }

 private:
  enum class SessionState : std::uint8_t { none, joining, joined };
  struct Member {
    std::string name;
    SessionState state = SessionState::none;
    std::uint64_t process = 0;
    /// This has the latest incarnation of each process on the node, so that a late envelope revives none.
    std::map<std::uint64_t, std::uint32_t> incarnations;
    std::optional<std::uint64_t> last_joined;
    /// By when the lease of each process that was given up had surely ended.
    std::map<std::uint64_t, Seconds> lease_ends;
    /// These processes have no tasks, and will have none.
    std::set<std::uint64_t> ended;
    wire::Channel channel;
    Seconds last_received{0};
    bool needs_answer = false;
    /// The coordinator has yet to take this many AgentJoined events. Until then, its orders are for the agent
    /// before.
    int untaken_joinings = 0;
  };
  struct Known {
    bool is_up = false;
    wire::Hello hello;
  };

  void detect_suspension(Seconds now);
  void deliver(NodeId node, const std::string& bytes);

  wire::Timing timing_;
  std::uint32_t coordinator_;
  /// No lease that an earlier coordinator gave counts from later than this.
  std::optional<Seconds> began_at_;
  std::unordered_map<std::string, NodeId> by_name_;
  PerNode<Member> members_;
  PerNode<Known> known_;
  /// These nodes may have envelopes to send.
  std::set<NodeId> with_output_;
  std::deque<AgentEvent> events_;
  std::optional<Seconds> checked_at_;
  std::optional<Seconds> resumed_at_;
};

}  // namespace weft
