#include "runtime/wire/uplink.hpp"

namespace weft::wire {

Uplink::Uplink(Hello hello, std::uint64_t process, Timing timing, Timeout now)
    : hello_(std::move(hello)), timing_(timing) {
  hello_.set_process(process);
  begin_incarnation(now);
}

void Uplink::begin_incarnation(Timeout now, const Hello& kept) {
  ++incarnation_;
  incarnation_start_ = next_beat_ = now;
  is_dismissed_ = false;
  answered_by_ = 0;
  *greeting_.mutable_hello() = hello_;
  greeting_.mutable_hello()->MergeFrom(kept);
  channel_ = {};
  orders_.clear();
}

std::optional<Timeout> Uplink::lease_end() const {
  const auto confirmed = channel_.confirmed();
  if (!confirmed || channel_.acknowledged() < greeting_end_) return std::nullopt;
  return *confirmed + timing_.lease();
}

bool Uplink::has_given_up(Timeout now) const {
  return is_dismissed_ ||
         (!lease_end() && now >= channel_.confirmed().value_or(incarnation_start_) + timing_.lease());
}

void Uplink::receive(const Envelope& envelope) {
  if (envelope.process() != hello_.process() || envelope.incarnation() != incarnation_ ||
      envelope.coordinator() < newest_coordinator_)
    return;
  newest_coordinator_ = envelope.coordinator();
  is_dismissed_ |= envelope.dismisses() || has_new_coordinator();
  if (is_dismissed_) return;
  if (const auto bytes = channel_.receive(envelope); bytes && !orders_.emplace_back().ParseFromString(*bytes))
    orders_.pop_back();
  if (answered_by_ != 0 || !channel_.confirmed()) return;
  // The hello waits for a first answer, so that a node that cannot receive is given no work.
  answered_by_ = envelope.coordinator();
  channel_.post(greeting_);
  greeting_end_ = channel_.posted();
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
    envelope.set_node(hello_.alias().empty() ? hello_.node() : hello_.alias());
    envelope.set_process(hello_.process());
    envelope.set_coordinator(answered_by_);
    envelope.set_has_left(left_at_.has_value());
    envelope.set_incarnation(incarnation_);
  }
  return due;
}

}  // namespace weft::wire
