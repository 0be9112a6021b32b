#pragma once

#include "runtime/wire/channel.hpp"

namespace weft::wire {

/// An agent's side of its session with the coordinator. It has no socket and no clock.
///
/// A session is a series of incarnations. Each begins with no message pending, and lasts while one
/// coordinator answers its heartbeats. The owner must end each attempt by `lease_end` plus that attempt's
/// patience.
class Uplink {
 public:
  /// `process` must differ between the agents that a node ever has.
  Uplink(Hello hello, std::uint64_t process, Timing timing, Timeout now);

  /// `kept` has the attempts and files for the hello. Unless `has_new_coordinator`, the attempts that have no
  /// patience must have been ended.
  void begin_incarnation(Timeout now, const Hello& kept = {});
  /// This is empty until the coordinator has this incarnation's hello, and so knows what the lease covers.
  std::optional<Timeout> lease_end() const;
  /// Whether the coordinator has dismissed this incarnation, or never answered it.
  bool has_given_up(Timeout now) const;
  /// The incarnation was dismissed by the successor of its coordinator, which has given up no attempt.
  bool has_new_coordinator() const { return answered_by_ != 0 && answered_by_ != newest_coordinator_; }
  /// Tells the coordinator that no task is left, and that none will start.
  void leave(Timeout now) { left_at_ = next_beat_ = now; }
  bool is_leave_answered() const { return is_dismissed_ || channel_.confirmed() >= left_at_; }

  void post(const FromAgent& message) { channel_.post(message); }
  void receive(const Envelope& envelope);
  /// Orders wait while there is no lease.
  std::optional<ToAgent> take_order(Timeout now);
  bool has_order(Timeout now) const { return !orders_.empty() && lease_end() > now; }
  std::vector<Envelope> take_due(Timeout now);
  Timeout next_beat() const { return next_beat_; }

 private:
  Hello hello_;
  FromAgent greeting_;
  /// How many parts the channel had when the greeting was posted.
  std::uint64_t greeting_end_ = 0;
  std::uint32_t answered_by_ = 0;
  std::uint32_t newest_coordinator_ = 0;
  std::optional<Timeout> left_at_;
  Timing timing_;
  std::uint32_t incarnation_ = 0;
  Timeout incarnation_start_{0};
  Timeout next_beat_{0};
  bool is_dismissed_ = false;
  Channel channel_;
  std::deque<ToAgent> orders_;
};

}  // namespace weft::wire
