#include "runtime/wire/uplink.hpp"

namespace weft::wire {

Uplink::Uplink(Hello hello, std::uint64_t process, Timing timing, Timeout now)
    : process_(process), timing_(timing) {
  *greeting_.mutable_hello() = std::move(hello);
  begin_incarnation(now);
}

void Uplink::begin_incarnation(Timeout now) {
  ++incarnation_;
  incarnation_start_ = next_beat_ = now;
  is_dismissed_ = false;
  channel_ = {};
  orders_.clear();
}

std::optional<Timeout> Uplink::lease_end() const {
  const auto confirmed = channel_.confirmed();
  return confirmed ? std::optional(*confirmed + timing_.lease()) : std::nullopt;
}

bool Uplink::has_given_up(Timeout now) const {
  return is_dismissed_ || (!lease_end() && now >= incarnation_start_ + timing_.lease());
}

void Uplink::receive(const Envelope& envelope) {
  if (envelope.process() != process_ || envelope.incarnation() != incarnation_) return;
  is_dismissed_ |= envelope.dismisses();
  if (is_dismissed_) return;
  const bool had_lease = lease_end().has_value();
  if (const auto bytes = channel_.receive(envelope); bytes && !orders_.emplace_back().ParseFromString(*bytes))
    orders_.pop_back();
  // The hello waits for a first answer, so that a node that cannot receive is given no work.
  if (!had_lease && lease_end()) channel_.post(greeting_);
}

std::optional<ToAgent> Uplink::take_order(Timeout now) {
  if (!has_order(now)) return std::nullopt;
  ToAgent order = std::move(orders_.front());
  orders_.pop_front();
  return order;
}

std::vector<Envelope> Uplink::take_due(Timeout now) {
  const bool with_heartbeat = now >= next_beat_;
  if (with_heartbeat) next_beat_ = now + timing_.beat();
  std::vector<Envelope> due = channel_.take_due(now, with_heartbeat);
  for (Envelope& envelope : due) {
    envelope.set_node(greeting_.hello().node());
    envelope.set_process(process_);
    envelope.set_incarnation(incarnation_);
  }
  return due;
}

}  // namespace weft::wire
