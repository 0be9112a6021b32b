#pragma once

#include "runtime/wire/channel.hpp"

namespace weft::wire {

/// An agent's side of its session with the coordinator. It has no socket and no clock.
///
/// A session is a series of incarnations. Each begins with no task running and no message pending, and lasts
/// while heartbeats are answered. The owner must end its tasks by `lease_end`, and only then call
/// `begin_incarnation`.
class Uplink {
 public:
  /// `process` must differ between the agents that a node ever has.
  Uplink(Hello hello, std::uint64_t process, Timing timing, Timeout now);

  void begin_incarnation(Timeout now);
  /// This is empty until the coordinator has answered this incarnation.
  std::optional<Timeout> lease_end() const;
  /// Whether the coordinator has dismissed this incarnation, or never answered it.
  bool has_given_up(Timeout now) const;

  void post(const FromAgent& message) { channel_.post(message); }
  void receive(const Envelope& envelope);
  /// Orders wait while there is no lease.
  std::optional<ToAgent> take_order(Timeout now);
  bool has_order(Timeout now) const { return !orders_.empty() && lease_end() > now; }
  std::vector<Envelope> take_due(Timeout now);
  Timeout next_beat() const { return next_beat_; }

 private:
  FromAgent greeting_;
  std::uint64_t process_;
  Timing timing_;
  std::uint32_t incarnation_ = 0;
  Timeout incarnation_start_{0};
  Timeout next_beat_{0};
  bool is_dismissed_ = false;
  Channel channel_;
  std::deque<ToAgent> orders_;
};

}  // namespace weft::wire
