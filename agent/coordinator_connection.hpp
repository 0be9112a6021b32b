#pragma once

#include "agent/lease.hpp"
#include "base/os/backup_heartbeat.hpp"
#include "runtime/wire/sockets.hpp"
#include "runtime/wire/uplink.hpp"

namespace weft::agent {

/// Runs an agent's uplink on a real socket and the real clock. It renews the lease, even while the agent is
/// busy.
class CoordinatorConnection {
 public:
  /// Throws if the coordinator cannot be reached.
  CoordinatorConnection(wire::Transport& transport, const wire::Endpoint& coordinator, wire::Hello hello,
                        wire::Timing timing, Lease& lease);

  /// Works like wire::wait_for_input, but also wakes for the coordinator.
  std::vector<int> wait(std::vector<zmq::socket_ref> sockets, std::span<const int> descriptors,
                        wire::Timeout timeout);
  void send(const wire::FromAgent& message);
  std::optional<wire::ToAgent> take_order();

  /// If this is true, the agent must end the tasks that the lease no longer covers, and then call
  /// `begin_incarnation`.
  bool is_cut_off();
  /// With `suspends_lease`, only attempts with extensions are left.
  void begin_incarnation(const wire::Hello& kept, bool suspends_lease);
  /// Tells the coordinator that the tasks are gone, so that it need not wait for them.
  void leave();
  wire::Timeout silence();

 private:
  void exchange_envelopes();

  wire::Transport* transport_;
  wire::Timing timing_;
  Lease* lease_;
  wire::Caller caller_;
  wire::Uplink uplink_;
  bool has_renewed_ = false;
  os::Stopwatch since_received_;
  os::Stopwatch since_dialled_;
  os::BackupHeartbeat backup_heartbeat_;
};

}  // namespace weft::agent
