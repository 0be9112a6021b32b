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
  /// Returns once every agent has joined, or some have and the rest are long overdue. Without `run`, they can
  /// only measure.
  Fleet(Launch launch, const std::optional<wire::RunPlaces>& run, wire::Timing timing,
        os::SignalQueue& signals);
  ~Fleet() override;

  IdRange<NodeId> nodes() const { return IdRange<NodeId>(size()); }
  std::size_t size() const { return launch_.nodes.size(); }
  const std::string& name(NodeId node) const { return launch_.nodes[index_of(node)]; }

  bool is_up(NodeId node) const override { return sessions_.is_up(node); }
  const wire::Hello& hello(NodeId node) const override { return sessions_.hello(node); }
  void send(NodeId node, const wire::ToAgent& message) override;
  void restart(NodeId node) override { launchers_.start(launch_.command_for({node}), {node}); }

  void give_back(const std::vector<NodeId>& nodes) override;
  std::optional<AgentEvent> next_event(Seconds timeout) override;
  std::optional<AgentEvent> event_at_hand() override;

 private:
  void await_hellos();
  void exchange_envelopes();
  void send_due();
  void launch_in_halves(const std::vector<NodeId>& failed);
  void check_signals();

  Launch launch_;
  wire::Timing timing_;
  os::SignalQueue* signals_;
  wire::Transport transport_;
  wire::Listener listener_;
  Launchers launchers_;
  AgentSessions sessions_;
  PerNode<wire::Peer> peers_;
  /// Those whose launcher has ended, until they join again.
  std::set<NodeId> unlaunched_;
  /// Enough to single out a few dead nodes among thousands, while the agents first start.
  int splits_left_ = 30;
  bool is_stopping_ = false;
  os::BackupHeartbeat backup_heartbeat_;
};

}  // namespace weft
