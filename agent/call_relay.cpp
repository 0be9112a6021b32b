#include "agent/call_relay.hpp"

#include <algorithm>
#include <array>
#include <random>

#include <sys/socket.h>

#include "base/limits.hpp"
#include "base/os/local_socket.hpp"

namespace weft::agent {

// An answer that was meant for the node's last agent must not fit any call of this one's.
CallRelay::CallRelay(os::Path socket)
    : path_(std::move(socket)), next_number_(std::uint64_t{std::random_device()()} << 32U) {}

void CallRelay::take(const wire::Orders& orders) {
  if (!listener_.is_open() && std::ranges::any_of(orders.starts(), &wire::StartTask::has_captured))
    listener_ = os::listen_at(path_);
  for (auto& [number, connection] : connections_) {
    // The call or its answer may have been lost with the last session.
    if (orders.has_adoption() && connection.stage == Stage::sent) connection.stage = Stage::unsent;
  }
  for (const wire::Relayed& answer : orders.answers()) {
    const auto entry = connections_.find(answer.number());
    if (entry == connections_.end() || entry->second.stage == Stage::writing) continue;
    entry->second.stage = Stage::writing;
    // The first byte tells an empty answer from none.
    entry->second.bytes = '=' + answer.body();
    if (!write_answer(entry->second)) connections_.erase(entry);
  }
}

std::vector<int> CallRelay::descriptors() const {
  std::vector<int> open;
  if (listener_.is_open()) open.push_back(listener_.get());
  for (const auto& [number, connection] : connections_) {
    if (connection.stage == Stage::reading) open.push_back(connection.socket.get());
  }
  return open;
}

bool CallRelay::is_busy() const {
  return std::ranges::any_of(connections_, [](const auto& entry) {
    return entry.second.stage == Stage::writing || entry.second.stage == Stage::unsent;
  });
}

bool CallRelay::read_call(Connection& connection) {
  std::array<char, 1U << 16U> buffer{};
  while (connection.bytes.size() <= limits::kCallBytes) {
    const ssize_t count = recv(connection.socket.get(), buffer.data(), buffer.size(), 0);
    if (count < 0) return errno == EAGAIN;
    if (count == 0) {
      connection.stage = Stage::unsent;
      return true;
    }
    connection.bytes.append(buffer.data(), count);
  }
  return false;
}

bool CallRelay::write_answer(Connection& connection) {
  const ssize_t count =
      send(connection.socket.get(), connection.bytes.data(), connection.bytes.size(), MSG_NOSIGNAL);
  if (count < 0) return errno == EAGAIN;
  return !connection.bytes.erase(0, count).empty();
}

void CallRelay::advance(wire::Reports& reports) {
  if (!listener_.is_open()) return;
  for (os::Fd socket; (socket = os::accept_own(listener_)).is_open();)
    connections_[++next_number_].socket = std::move(socket);
  for (auto entry = connections_.begin(); entry != connections_.end();) {
    Connection& connection = entry->second;
    const bool stays = connection.stage == Stage::writing
                           ? write_answer(connection)
                           : connection.stage != Stage::reading || read_call(connection);
    if (connection.stage == Stage::unsent) {
      connection.stage = Stage::sent;
      wire::Relayed& call = *reports.add_calls();
      call.set_number(entry->first);
      call.set_body(connection.bytes);
    }
    entry = stays ? std::next(entry) : connections_.erase(entry);
  }
}

}  // namespace weft::agent
