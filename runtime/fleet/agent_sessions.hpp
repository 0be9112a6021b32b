#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "runtime/fleet/agents.hpp"
#include "runtime/wire/channel.hpp"
#include "weft/base/units.hpp"

namespace weft {

/// The coordinator's side of its bond with each agent; wire::Uplink is the other. It iterations envelopes
/// into events, and has no socket and no clock.
class AgentSessions {
 public:
  AgentSessions(const std::vector<std::string>& names, wire::Timing timing);

  /// Gives the node, if answers to it should go where this came from.
  std::optional<NodeId> receive(const wire::Envelope& envelope, Seconds now);
  /// Gives up the agents that are silent. It should be called every beat, after what has come was received.
  void check(Seconds now);
  /// For an agent whose tasks are known to be gone.
  void lose(NodeId node, std::string why, bool is_blameless = false);
  std::vector<std::pair<NodeId, wire::Envelope>> take_due(Seconds now);

  bool has_event() const { return !events_.empty(); }
  std::optional<AgentEvent> take_event();
  /// It is dropped unless the agent is up, and its joining was the last such event taken for it.
  void post(NodeId node, const wire::ToAgent& message);

  // As of the events taken. No other function changes these.
  bool is_up(NodeId node) const { return known_[node].is_up; }
  const wire::Hello& hello(NodeId node) const { return known_[node].hello; }

 private:
  enum class SessionState : std::uint8_t { none, joining, joined };
  struct Member {
    SessionState state = SessionState::none;
    std::uint64_t process = 0;
    /// The latest life of each process that it has had, so that a late envelope revives none.
    std::map<std::uint64_t, std::uint32_t> lives;
    std::optional<std::uint64_t> last_joined;
    wire::Channel channel;
    Seconds heard{0};
    bool needs_answer = false;
    int untaken_joinings = 0;
  };
  struct Known {
    bool is_up = false;
    wire::Hello hello;
  };

  void note_waking(Seconds now);
  void deliver(NodeId node, const std::string& bytes);

  wire::Timing timing_;
  std::unordered_map<std::string, NodeId> by_name_;
  PerNode<Member> members_;
  PerNode<Known> known_;
  std::set<NodeId> stirred_;
  std::deque<AgentEvent> events_;
  std::optional<Seconds> checked_;
  std::optional<Seconds> woken_;
};

}  // namespace weft
