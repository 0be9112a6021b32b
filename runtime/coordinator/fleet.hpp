#pragma once

#include <deque>
#include <map>
#include <variant>

#include "weft/coordinator/launchers.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/units.hpp"
#include "weft/os/signals.hpp"
#include "weft/os/stopwatch.hpp"
#include "weft/wire/sockets.hpp"

namespace weft {

/// How to start one agent for each node.
struct Launch {
  std::vector<std::string> nodes;
  /// Each starts one or more agents, and passes its standard input on to them.
  std::vector<os::Arguments> commands;
  bool loopback_only = true;
};

struct AgentReport {
  NodeId node{};
  wire::FromAgent message;
};

struct AgentLost {
  NodeId node{};
  std::string why;
};

/// Thrown when a signal asks weft to stop.
class StopRequested : public std::runtime_error {
 public:
  explicit StopRequested(int signal);
};

/// The agents of one run. When it is destroyed, they and all their processes are gone.
class Fleet {
 public:
  using Event = std::variant<AgentReport, AgentLost>;

  /// Returns once every agent has said hello. Without `run`, they can only measure.
  Fleet(const Launch& launch, const std::optional<wire::RunPlaces>& run, os::SignalQueue& signals);

  IdRange<NodeId> nodes() const { return agents_.ids(); }
  std::size_t size() const { return agents_.size(); }
  const wire::Hello& hello(NodeId node) const { return agents_[node].hello; }

  /// A failure to deliver comes back as an AgentLost.
  void send(NodeId node, const wire::ToAgent& message);
  /// Empty if nothing happens in time. Throws StopRequested.
  std::optional<Event> next_event(Seconds timeout);
  /// Whether `next_event` has one at hand.
  bool has_event() const { return !events_.empty(); }
  /// Waits for nothing else, and throws StopRequested if it comes.
  void await_stop_request(Seconds timeout);

 private:
  struct Agent {
    std::string name;
    wire::Hello hello;
    /// Empty before its hello and after it is lost.
    wire::Peer peer;
    int silent_beats = 0;
  };

  void await_hellos();
  void welcome(const wire::Peer& peer, const wire::Hello& hello);
  void receive_reports();
  void check_signals();
  void exchange_heartbeats();
  void lose(NodeId node, std::string why);

  os::SignalQueue* signals_;
  wire::Transport transport_;
  wire::Listener listener_;
  Launchers launchers_;
  PerNode<Agent> agents_;
  std::map<wire::Peer, NodeId> by_peer_;
  std::deque<Event> events_;
  os::Stopwatch since_heartbeat_;
  bool launcher_ended_ = false;
};

}  // namespace weft
