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

/// Names one connection to a Listener. A caller that reconnects is a new peer.
using Peer = std::string;

/// Accepts callers on a port of the system's choice.
class Listener {
 public:
  Listener(Transport& transport, bool loopback_only);

  const Endpoint& endpoint() const { return endpoint_; }
  /// Returns false if the peer's connection has closed.
  bool send(const Peer& peer, const Message& message);
  /// Returns the sender, or nothing if no message is waiting.
  std::optional<Peer> receive(Message& message);
  zmq::socket_ref socket() { return socket_; }

 private:
  zmq::socket_t socket_;
  Endpoint endpoint_;
};

/// A connection to a Listener.
class Caller {
 public:
  /// Returns nothing if none of the hosts answers in time.
  static std::optional<Caller> connect(Transport& transport, const Endpoint& endpoint, Timeout timeout);

  /// Opens a new connection to the same address. After a break, TCP would wait ever longer to retry the old
  /// one.
  void redial(Transport& transport);
  /// Returns false if the connection has closed.
  bool send(const Message& message);
  /// Returns false if no message is waiting.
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

  /// Waits no longer than `timeout`. It cannot be used again once it has returned a caller.
  std::optional<Caller> advance(Timeout timeout = {});

 private:
  Transport* transport_;
  Endpoint endpoint_;
  std::vector<Caller> tries_;
  os::Stopwatch since_last_try_;
};

/// Waits until a socket or a descriptor has something to read, or the time is up. Returns the readable
/// descriptors.
std::vector<int> wait_for_input(const std::vector<zmq::socket_ref>& sockets, std::span<const int> descriptors,
                                Timeout timeout);

}  // namespace weft::wire
