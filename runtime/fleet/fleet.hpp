#pragma once

#include "base/os/backup_heartbeat.hpp"
#include "base/os/signals.hpp"
#include "runtime/fleet/agent_sessions.hpp"
#include "runtime/fleet/launchers.hpp"
#include "runtime/wire/sockets.hpp"

namespace weft {

/// The real agents of one run. When it is destroyed, they and all their processes are gone.
class Fleet final : public LiveAgents {
 public:
  /// Adds the first nodes. It returns once every agent has joined, has failed or is long overdue, and throws
  /// if none has joined. If the launch has a handover with agents, it waits for those instead. Without `run`,
  /// the agents can only measure.
  Fleet(Launch launch, const std::optional<wire::RunPlaces>& run, wire::Timing timing,
        os::SignalQueue& signals);
  ~Fleet() override;

  /// Starts agents on further nodes, at any time, and returns the nodes' ids. It does not wait: each agent
  /// announces itself with an AgentJoined. Throws a std::invalid_argument, and adds nothing, if a name is
  /// taken or if only one of this launch and the first is local.
  std::vector<NodeId> add_nodes(Launch launch);

  IdRange<NodeId> nodes() const { return IdRange<NodeId>(size()); }
  std::size_t size() const { return nodes_.size(); }
  const std::string& name(NodeId node) const { return nodes_[node].name; }
  const wire::Listening& listening() const { return listening_; }
  /// Says why the node's last agent ended, if it told. Otherwise the text is empty.
  const std::string& failure(NodeId node) const { return nodes_[node].failure; }
  /// Whether the command that was to start the node's agent has ended.
  bool has_launcher_ended(NodeId node) const { return unlaunched_.contains(node); }
  /// The node's agent has failed to reach its neighbour, so that link is not worth measuring.
  void note_cannot_connect(NodeId node) { nodes_[node].can_connect = false; }
  bool can_connect(NodeId node) const { return nodes_[node].can_connect; }

  bool is_up(NodeId node) const override { return sessions_.is_up(node); }
  const wire::Hello& hello(NodeId node) const override { return sessions_.hello(node); }
  void send(NodeId node, const wire::ToAgent& message) override;
  void restart(NodeId node) override { start_agents({node}); }
  Seconds overdue(NodeId node, std::uint64_t process) override;

  void give_back(const std::vector<NodeId>& nodes) override;
  std::optional<AgentEvent> next_event(Seconds timeout) override;
  std::optional<AgentEvent> event_at_hand() override;

 private:
  struct FleetNode {
    std::string name;
    /// The node is at `position` among those of `launches_[launch]`.
    std::size_t launch = 0;
    NodeId position{};
    wire::Peer peer;
    std::string failure;
    bool can_connect = true;
  };

  void require_addable(const Launch& launch) const;
  std::vector<NodeId> list_nodes(Launch launch);
  /// The nodes must belong to one launch.
  void launch_on(const std::vector<NodeId>& nodes);
  /// The nodes must belong to one launch.
  void start_agents(const std::vector<NodeId>& nodes);
  bool any_node(const std::function<bool(NodeId)>& holds) const;
  std::vector<NodeId> awaited_nodes() const;
  void await_hellos();
  /// Waits for the last coordinator's agents, and gives the nodes that need new ones now.
  std::vector<NodeId> await_returns();
  /// Agents that were taken over have no standard input from this process, so a message ends them.
  void send_agents_away();
  void note_failures();
  void exchange_envelopes();
  void send_due();
  void launch_in_halves(const std::vector<NodeId>& failed);
  void check_signals();

  bool is_local_;
  Handover* handover_;
  /// A copy of the handover as the last coordinator left it.
  Handover inherited_;
  wire::Listening listening_;
  wire::Timing timing_;
  os::SignalQueue* signals_;
  wire::Transport transport_;
  wire::Listener listener_;
  Launchers launchers_;
  AgentSessions sessions_;
  std::vector<Launch> launches_;
  PerNode<FleetNode> nodes_;
  /// A node is in here from the end of its launcher until it joins again.
  std::set<NodeId> unlaunched_;
  /// This is enough to single out a few dead nodes among thousands. It is zero once the first agents have
  /// started.
  int splits_left_ = 30;
  bool is_stopping_ = false;
  os::BackupHeartbeat backup_heartbeat_;
};

}  // namespace weft
