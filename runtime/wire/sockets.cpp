#include "runtime/wire/sockets.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "base/os/host.hpp"
#include "base/os/stopwatch.hpp"
#include "runtime/wire/addresses.hpp"

namespace weft::wire {
namespace {

constexpr std::string_view kLoopback = "127.0.0.1";
/// Each address is tried this long before the next, so that the preferred one wins when it works.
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

/// srun and other runs take ports from the same range, so the search starts at a random one.
void bind_in_range(zmq::socket_t& socket, std::string_view host, const Listening& listening) {
  if (listening.lowest_port() == 0) return socket.bind(fmt::format("tcp://{}:*", host));
  const std::uint32_t count = listening.highest_port() - listening.lowest_port() + 1;
  const std::uint32_t first = std::random_device()() % count;
  for (std::uint32_t tried = 0; tried < count; ++tried) {
    const std::uint32_t port = listening.lowest_port() + ((first + tried) % count);
    if (zmq_bind(socket.handle(), fmt::format("tcp://{}:{}", host, port).c_str()) == 0) return;
    if (errno != EADDRINUSE)
      throw NetworkError(
          fmt::format("cannot listen on TCP port {} of {}: {}", port, os::host_name(), zmq_strerror(errno)));
  }
  throw NetworkError(
      fmt::format("every TCP port from {} to {} is in use on {}; the site's admin can widen {}",
                  listening.lowest_port(), listening.highest_port(), os::host_name(), listening.setting()));
}

}  // namespace

Listening on_loopback() {
  Listening listening;
  listening.set_loopback_only(true);
  return listening;
}

Listener::Listener(Transport& transport, const Listening& listening, std::uint32_t wanted_port)
    : socket_(transport.server_socket()) {
  const std::string_view host = listening.loopback_only() ? kLoopback : "*";
  // Such a socket takes IPv4 too, and ZeroMQ makes it an IPv4 socket if the kernel has no IPv6.
  socket_.set(zmq::sockopt::ipv6, !listening.loopback_only());
  if (wanted_port == 0 ||
      zmq_bind(socket_.handle(), fmt::format("tcp://{}:{}", host, wanted_port).c_str()) != 0)
    bind_in_range(socket_, host, listening);
  const std::string bound = socket_.get(zmq::sockopt::last_endpoint);
  endpoint_.set_port(std::stoi(bound.substr(bound.rfind(':') + 1)));
  if (listening.loopback_only()) {
    endpoint_.add_addresses(std::string(kLoopback));
    return;
  }
  // Interfaces differ between nodes, so offer all, after the name that the site itself resolves.
  const std::string interface = os::variable("WEFT_INTERFACE").value_or("");
  if (interface.empty()) endpoint_.set_host_name(os::host_name());
  for (const std::string& address : own_addresses(interface)) endpoint_.add_addresses(address);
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
  socket_.set(zmq::sockopt::ipv6, address_.starts_with("tcp://["));
  socket_.connect(address_);
}

Caller Caller::connect(Transport& transport, const Endpoint& endpoint, Timeout timeout) {
  constexpr Timeout kUsualTime{1};
  // TCP sends its first packet three times in this long.
  constexpr Timeout kTimeToAccept{4};
  Dialer dialer(transport, endpoint);
  bool was_accepted = false;
  for (const os::Stopwatch watch; watch.elapsed() < timeout;) {
    if (auto caller = dialer.advance(kHeadStart)) return std::move(*caller);
    if (was_accepted || watch.elapsed() < kUsualTime) continue;
    const std::string why = why_unreachable(dialer.addresses(), endpoint.port(), kTimeToAccept);
    if (!why.empty()) throw NetworkError(why);
    was_accepted = true;
  }
  if (auto caller = dialer.advance(kHeadStart)) return std::move(*caller);
  throw NetworkError(fmt::format("port {} (no answer with the run's key)", endpoint.port()));
}

void Caller::redial(Transport& transport) try {
  *this = Caller(transport, address_, true);
} catch (const zmq::error_t&) {
  return;  // no descriptor is free just now
}

Dialer::Dialer(Transport& transport, const Endpoint& endpoint)
    : transport_(&transport), addresses_(addresses_to_try(endpoint)), port_(endpoint.port()) {}

std::optional<Caller> Dialer::advance(Timeout timeout) {
  if (tries_.size() < addresses_.size() && (tries_.empty() || since_last_try_.elapsed() >= kHeadStart)) {
    tries_.push_back({*transport_, "tcp://" + with_port(addresses_[tries_.size()], port_), false});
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
