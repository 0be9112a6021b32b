#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <stdexcept>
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

/// A port could not be opened, or could not be reached.
class NetworkError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

Listening on_loopback();

/// Accepts callers over IPv4 and IPv6, as far as the host has them.
class Listener {
 public:
  /// Takes `wanted_port` if that is given and free. Throws a NetworkError if every port of the range is in
  /// use.
  Listener(Transport& transport, const Listening& listening, std::uint32_t wanted_port = 0);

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
  /// Throws a NetworkError that lists each address and what happened there. It does so within seconds if no
  /// address accepts a connection. `timeout` is for a listener that accepts one and is slow to answer.
  static Caller connect(Transport& transport, const Endpoint& endpoint, Timeout timeout);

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

/// Finds the first of an endpoint's addresses that proves to hold the key.
class Dialer {
 public:
  Dialer(Transport& transport, const Endpoint& endpoint);

  const std::vector<std::string>& addresses() const { return addresses_; }
  /// Waits no longer than `timeout`. It cannot be used again once it has returned a caller.
  std::optional<Caller> advance(Timeout timeout = {});

 private:
  Transport* transport_;
  std::vector<std::string> addresses_;
  std::uint32_t port_;
  std::vector<Caller> tries_;
  os::Stopwatch since_last_try_;
};

/// Waits until a socket or a descriptor has something to read, or the time is up. Returns the readable
/// descriptors.
std::vector<int> wait_for_input(const std::vector<zmq::socket_ref>& sockets, std::span<const int> descriptors,
                                Timeout timeout);

}  // namespace weft::wire
