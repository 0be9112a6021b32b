#include "agent/coordinator_connection.hpp"

#include <random>

#include <fmt/format.h>

#include "runtime/wire/bootstrap.hpp"

namespace weft::agent {
namespace {

wire::Caller call_coordinator(wire::Transport& transport, const wire::Endpoint& endpoint) try {
  constexpr wire::Timeout kTimeout{60};
  return wire::Caller::connect(transport, endpoint, kTimeout);
} catch (const wire::NetworkError& failure) {
  throw wire::NetworkError(fmt::format("{} {}", wire::kCannotReachCoordinator, failure.what()));
}

std::uint64_t random_name() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>(1)(source);
}

}  // namespace

CoordinatorConnection::CoordinatorConnection(wire::Transport& transport, const wire::Endpoint& coordinator,
                                             wire::Hello hello, wire::Timing timing, Lease& lease)
    : transport_(&transport),
      timing_(timing),
      lease_(&lease),
      caller_(call_coordinator(transport, coordinator)),
      uplink_(std::move(hello), random_name(), timing, os::steady_now()),
      backup_heartbeat_(timing.beat(), wire::Timing::kMostBeatsAway, [this] { exchange_envelopes(); }) {}

void CoordinatorConnection::exchange_envelopes() {
  for (wire::Envelope envelope; caller_.receive(envelope); since_received_.restart())
    uplink_.receive(envelope);
  const wire::Timeout now = os::steady_now();
  if (const auto end = uplink_.lease_end()) {
    // What has run out between two incarnations may have been started elsewhere.
    if (!std::exchange(has_renewed_, true)) lease_->lapse_if_due(now);
    lease_->renew(*end);
  }
  if (now >= uplink_.next_beat() && since_received_.elapsed() > timing_.beat() * 2.5 &&
      since_dialled_.elapsed() > timing_.beat() * 1.5) {
    caller_.redial(*transport_);
    since_dialled_.restart();
  }
  for (const wire::Envelope& envelope : uplink_.take_due(now)) caller_.send(envelope);
}

std::vector<int> CoordinatorConnection::wait(std::vector<zmq::socket_ref> sockets,
                                             std::span<const int> descriptors, wire::Timeout timeout) {
  const auto lock = backup_heartbeat_.take_over();
  const wire::Timeout now = os::steady_now();
  sockets.push_back(caller_.socket());
  std::vector<int> readable = wire::wait_for_input(
      sockets, descriptors,
      uplink_.has_order(now) ? wire::Timeout{0} : std::min(timeout, uplink_.next_beat() - now));
  exchange_envelopes();
  return readable;
}

void CoordinatorConnection::send(const wire::FromAgent& message) {
  const auto lock = backup_heartbeat_.take_over();
  uplink_.post(message);
  for (const wire::Envelope& envelope : uplink_.take_due(os::steady_now())) caller_.send(envelope);
}

std::optional<wire::ToAgent> CoordinatorConnection::take_order() {
  const auto lock = backup_heartbeat_.take_over();
  return lease_->has_lapsed() ? std::nullopt : uplink_.take_order(os::steady_now());
}

bool CoordinatorConnection::is_cut_off() {
  const auto lock = backup_heartbeat_.take_over();
  if (uplink_.has_given_up(os::steady_now()) && !uplink_.has_new_coordinator()) lease_->lapse();
  return lease_->has_lapsed() || uplink_.has_new_coordinator();
}

void CoordinatorConnection::begin_incarnation(const wire::Hello& kept, bool suspends_lease) {
  const auto lock = backup_heartbeat_.take_over();
  uplink_.begin_incarnation(os::steady_now(), kept);
  has_renewed_ = false;
  // Any sooner, the old incarnation could renew it to a time that has passed.
  if (suspends_lease) lease_->suspend();
}

void CoordinatorConnection::leave() {
  const auto lock = backup_heartbeat_.take_over();
  uplink_.leave(os::steady_now());
  for (const os::Stopwatch watch; watch.elapsed() < timing_.beat();
       wire::wait_for_input({caller_.socket()}, {}, timing_.beat() / 10)) {
    exchange_envelopes();
    if (uplink_.is_leave_answered()) return;
  }
}

wire::Timeout CoordinatorConnection::silence() {
  const auto lock = backup_heartbeat_.take_over();
  return since_received_.elapsed();
}

}  // namespace weft::agent
