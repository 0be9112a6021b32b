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
  /// Starts the agents. It returns once every agent has joined, has failed or is long overdue, and throws
  /// if none has joined. If the launch has a handover with agents, it waits for those instead. Without `run`,
  /// the agents can only measure.
  Fleet(Launch launch, const std::optional<wire::RunPlaces>& run, wire::Timing timing,
        os::SignalQueue& signals);
  ~Fleet() override;

  // The agents of further jobs are started by those jobs, with this bootstrap. Their nodes are numbered after
  // those of the launch.
  const wire::Bootstrap& bootstrap() const { return launchers_.bootstrap(); }
  void add_vacancies(std::size_t count);
  /// Lets the agent with this alias join as that node.
  void expect(NodeId node, const std::string& alias);
  /// Waits until these agents have joined or are overdue, and drops the events that come meanwhile.
  void await(const std::vector<NodeId>& nodes);
  /// The agent and its tasks are known to be gone.
  void on_ended(NodeId node, const std::string& why, bool is_blameless);
  /// Tells the agent to exit, and forgets it.
  void dismiss(NodeId node);

  /// These are the nodes of the launch.
  IdRange<NodeId> nodes() const { return IdRange<NodeId>(size()); }
  std::size_t size() const { return launch_.nodes.size(); }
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
    wire::Peer peer;
    std::string failure;
    bool can_connect = true;
  };

  void launch_on(const std::vector<NodeId>& nodes);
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
  Launch launch_;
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
