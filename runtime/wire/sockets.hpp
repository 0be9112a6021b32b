#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "messages.pb.h"
#include "weft/wire/transport.hpp"

namespace weft::wire {

using Message = google::protobuf::MessageLite;
using Timeout = std::chrono::duration<double>;

/// One connection to a Listener. A caller that reconnects is a new peer, as messages may have been lost
/// between.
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
  /// Takes the first of the endpoint's hosts that proves to hold the key; empty if none does in time.
  static std::optional<Caller> connect(Transport& transport, const Endpoint& endpoint, Timeout patience);

  /// False if the connection has closed.
  bool send(const Message& message);
  /// Does not wait.
  bool receive(Message& message);
  zmq::socket_ref socket() { return socket_; }

 private:
  explicit Caller(zmq::socket_t socket) : socket_(std::move(socket)) {}

  zmq::socket_t socket_;
};

/// Waits until a socket or a descriptor has something to read, or the time is up. Gives those descriptors.
std::vector<int> wait_for_input(const std::vector<zmq::socket_ref>& sockets, std::span<const int> descriptors,
                                Timeout timeout);

}  // namespace weft::wire
