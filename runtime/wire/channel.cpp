#include "runtime/wire/channel.hpp"

#include <algorithm>
#include <utility>

namespace weft::wire {

void Channel::post(const google::protobuf::MessageLite& message) {
  constexpr std::size_t kLargestPart = std::size_t{256} << 10U;
  const std::string bytes = message.SerializeAsString();
  std::string_view rest = bytes;
  do {
    unacknowledged_.push_back({std::string(rest.substr(0, kLargestPart)), rest.size() > kLargestPart});
    rest.remove_prefix(unacknowledged_.back().bytes.size());
  } while (!rest.empty());
}

std::vector<Envelope> Channel::take_due(Timeout now, bool with_heartbeat) {
  std::vector<Envelope> due;
  for (; in_flight_ < unacknowledged_.size(); ++in_flight_) {
    Part& part = unacknowledged_[in_flight_];
    part.sent = now;
    Envelope& envelope = due.emplace_back();
    envelope.set_sequence(acknowledged_ + in_flight_ + 1);
    envelope.set_payload(part.bytes);
    envelope.set_continues(part.continues);
  }
  if (with_heartbeat) due.emplace_back();
  for (Envelope& envelope : due) {
    envelope.set_sent(now.count());
    envelope.set_acknowledged(received_);
    if (echo_) envelope.set_echo(*echo_);
  }
  return due;
}

std::optional<std::string> Channel::receive(const Envelope& envelope) {
  echo_ = std::max(echo_.value_or(envelope.sent()), envelope.sent());
  for (; acknowledged_ < envelope.acknowledged() && !unacknowledged_.empty(); ++acknowledged_) {
    unacknowledged_.pop_front();
    in_flight_ -= in_flight_ > 0 ? 1 : 0;
  }
  if (envelope.has_echo()) {
    const Timeout echo(envelope.echo());
    confirmed_ = std::max(confirmed_.value_or(echo), echo);
    if (in_flight_ > 0 && echo > unacknowledged_.front().sent) in_flight_ = 0;
  }

  if (envelope.sequence() != received_ + 1) return std::nullopt;
  ++received_;
  incomplete_ += envelope.payload();
  return envelope.continues() ? std::nullopt : std::optional(std::exchange(incomplete_, {}));
}

}  // namespace weft::wire
