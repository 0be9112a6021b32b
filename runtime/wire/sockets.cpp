#include "runtime/wire/sockets.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/os/host.hpp"
#include "base/os/stopwatch.hpp"

namespace weft::wire {
namespace {

constexpr std::string_view kLoopback = "127.0.0.1";
/// Each host is tried this long before the next, so that the preferred one wins when it works.
constexpr Timeout kHeadStart{0.25};

zmq::message_t encode(const Message& message) {
  zmq::message_t frame(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(frame.data<std::uint8_t>());
  return frame;
}

bool decode(const zmq::message_t& frame, Message& message) {
  return message.ParseFromArray(frame.data(), static_cast<int>(frame.size()));
}

void poll_items(std::vector<zmq::pollitem_t>& items, Timeout timeout) {
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(std::max(timeout, Timeout{0}));
  if (zmq_poll(items.data(), static_cast<int>(items.size()), milliseconds.count()) < 0 && errno != EINTR) {
    throw zmq::error_t();
  }
}

}  // namespace

Listener::Listener(Transport& transport, bool loopback_only) : socket_(transport.server_socket()) {
  socket_.bind(fmt::format("tcp://{}:*", loopback_only ? kLoopback : "*"));
  const std::string bound = socket_.get(zmq::sockopt::last_endpoint);
  endpoint_.set_port(std::stoi(bound.substr(bound.rfind(':') + 1)));
  if (loopback_only) {
    endpoint_.add_hosts(std::string(kLoopback));
    return;
  }
  // Interfaces differ between nodes, so offer all, after the name that the site itself resolves.
  if (!os::variable("WEFT_INTERFACE")) endpoint_.add_hosts(os::host_name());
  for (const std::string& address : os::host_addresses()) endpoint_.add_hosts(address);
}

bool Listener::send(const Peer& peer, const Message& message) {
  try {
    return socket_.send(zmq::buffer(peer), zmq::send_flags::sndmore | zmq::send_flags::dontwait) &&
           socket_.send(encode(message), zmq::send_flags::dontwait);
  } catch (const zmq::error_t& error) {
    if (error.num() != EHOSTUNREACH) throw;
    return false;
  }
}

std::optional<Peer> Listener::receive(Message& message) {
  zmq::message_t peer;
  zmq::message_t frame;
  while (socket_.recv(peer, zmq::recv_flags::dontwait)) {
    if (socket_.recv(frame) && decode(frame, message)) return peer.to_string();
  }
  return std::nullopt;
}

Caller::Caller(Transport& transport, std::string address, bool queues)
    : address_(std::move(address)), socket_(transport.client_socket()) {
  // A socket that does not queue becomes writable only after the handshake. That is how a Dialer tells which
  // address works.
  socket_.set(zmq::sockopt::immediate, !queues);
  socket_.connect(address_);
}

std::optional<Caller> Caller::connect(Transport& transport, const Endpoint& endpoint, Timeout timeout) {
  Dialer dialer(transport, endpoint);
  for (const os::Stopwatch watch; watch.elapsed() < timeout;) {
    if (auto caller = dialer.advance(kHeadStart)) return caller;
  }
  return std::nullopt;
}

void Caller::redial(Transport& transport) try {
  *this = Caller(transport, address_, true);
} catch (const zmq::error_t&) {
  return;  // no descriptor is free just now
}

std::optional<Caller> Dialer::advance(Timeout timeout) {
  if (std::ssize(tries_) < endpoint_.hosts_size() &&
      (tries_.empty() || since_last_try_.elapsed() >= kHeadStart)) {
    const std::string& host = endpoint_.hosts(static_cast<int>(tries_.size()));
    tries_.push_back({*transport_, fmt::format("tcp://{}:{}", host, endpoint_.port()), false});
    since_last_try_.restart();
  }
  std::vector<zmq::pollitem_t> items;
  items.reserve(tries_.size());
  for (Caller& caller : tries_) items.push_back({caller.socket().handle(), 0, ZMQ_POLLOUT, 0});
  poll_items(items, timeout);
  const auto ready =
      std::ranges::find_if(items, [](const zmq::pollitem_t& item) { return item.revents != 0; });
  return ready == items.end() ? std::nullopt : std::optional(std::move(tries_[ready - items.begin()]));
}

bool Caller::send(const Message& message) {
  return socket_.send(encode(message), zmq::send_flags::dontwait).has_value();
}

bool Caller::receive(Message& message) {
  zmq::message_t frame;
  while (socket_.recv(frame, zmq::recv_flags::dontwait)) {
    if (decode(frame, message)) return true;
  }
  return false;
}

std::vector<int> wait_for_input(const std::vector<zmq::socket_ref>& sockets, std::span<const int> descriptors,
                                Timeout timeout) {
  std::vector<zmq::pollitem_t> items;
  items.reserve(sockets.size() + descriptors.size());
  for (zmq::socket_ref socket : sockets) items.push_back({socket.handle(), -1, ZMQ_POLLIN, 0});
  for (const int descriptor : descriptors) items.push_back({nullptr, descriptor, ZMQ_POLLIN, 0});
  poll_items(items, timeout);
  std::vector<int> readable;
  for (const zmq::pollitem_t& item : items) {
    if (item.socket == nullptr && item.revents != 0) readable.push_back(item.fd);
  }
  return readable;
}

}  // namespace weft::wire
