#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/os/stopwatch.hpp"
#include "runtime/wire/messages.pb.h"
#include "runtime/wire/timing.hpp"
#include "runtime/wire/transport.hpp"

namespace weft::wire {

using Message = google::protobuf::MessageLite;

/// One connection to a Listener. A caller that reconnects is a new peer.
using Peer = std::string;

/// Accepts callers on a port of the system's choice.
class Listener {
 public:
  Listener(Transport& transport, bool loopback_only);

  const Endpoint& endpoint() const { return endpoint_; }
  /// False if the peer's connection has closed.
  bool send(const Peer& peer, const Message& message);
  /// Does not wait. Gives the sender.
  std::optional<Peer> receive(Message& message);
  zmq::socket_ref socket() { return socket_; }

 private:
  zmq::socket_t socket_;
  Endpoint endpoint_;
};

/// A connection to a Listener.
class Caller {
 public:
  /// Waits for a Dialer; empty if it finds none in time.
  static std::optional<Caller> connect(Transport& transport, const Endpoint& endpoint, Timeout timeout);

  /// Takes a new connection to the same address. After a break, TCP would wait ever longer to try the old
  /// one.
  void redial(Transport& transport);
  /// False if the connection has closed.
  bool send(const Message& message);
  /// Does not wait.
  bool receive(Message& message);
  zmq::socket_ref socket() { return socket_; }

 private:
  friend class Dialer;
  Caller(Transport& transport, std::string address, bool queues);

  std::string address_;
  zmq::socket_t socket_;
};

/// Finds the first of an endpoint's hosts that proves to hold the key.
class Dialer {
 public:
  Dialer(Transport& transport, Endpoint endpoint) : transport_(&transport), endpoint_(std::move(endpoint)) {}

  /// Waits no longer than `patience`. Once it has given a caller, it is spent.
  std::optional<Caller> advance(Timeout timeout = {});

 private:
  Transport* transport_;
  Endpoint endpoint_;
  std::vector<Caller> tries_;
  os::Stopwatch since_last_try_;
};

/// Waits until a socket or a descriptor has something to read, or the time is up. Gives those descriptors.
std::vector<int> wait_for_input(const std::vector<zmq::socket_ref>& sockets, std::span<const int> descriptors,
                                Timeout timeout);

}  // namespace weft::wire
