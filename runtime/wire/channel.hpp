#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "runtime/wire/messages.pb.h"
#include "runtime/wire/timing.hpp"

namespace weft::wire {

/// One end of a conversation in which each message arrives once and in order, though envelopes are lost,
/// repeated and delayed. It has no socket and no clock.
///
/// A message is sent again when the other end echoes a later time without acknowledging it, so that a slow
/// link never fills with copies.
class Channel {
 public:
  void post(const google::protobuf::MessageLite& message);
  /// Returns what is to be sent now.
  std::vector<Envelope> take_due(Timeout now, bool with_heartbeat);
  /// Returns the message that the envelope completes, if any.
  std::optional<std::string> receive(const Envelope& envelope);
  /// Returns the time at which the latest envelope that the other end has answered was sent.
  std::optional<Timeout> confirmed() const { return confirmed_; }
  /// These count the parts of messages.
  std::uint64_t posted() const { return acknowledged_ + unacknowledged_.size(); }
  std::uint64_t acknowledged() const { return acknowledged_; }

 private:
  struct Part {
    std::string bytes;
    bool continues = false;
    Timeout sent{0};
  };

  std::deque<Part> unacknowledged_;
  /// This many of those parts have been sent, and are not known to be lost.
  std::size_t in_flight_ = 0;
  std::uint64_t acknowledged_ = 0;
  std::uint64_t received_ = 0;
  std::string incomplete_;
  std::optional<double> echo_;
  std::optional<Timeout> confirmed_;
};

}  // namespace weft::wire
