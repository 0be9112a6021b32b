#pragma once

#include <atomic>
#include <limits>

#include "runtime/wire/timing.hpp"

namespace weft::agent {

/// Says until when an agent's tasks may run, by the steady clock. It lives in memory that the agent shares
/// with its watchdog.
class Lease {
 public:
  Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  wire::Timeout end() const { return wire::Timeout(end_->load()); }
  bool has_lapsed() const { return *end_ == kLapsed; }

  /// On a node that has just woken, the lease may have run out without having lapsed yet. It can then still
  /// be renewed.
  bool has_run_out() const;
  /// Waits until a lease that has run out is renewed or lapses. Throws a std::system_error unless it holds.
  void require_held() const;
  /// A lease that has lapsed stays lapsed until `release`.
  void renew(wire::Timeout end);
  void lapse_if_due(wire::Timeout now);
  /// Call this when no task is running, so that the watchdog has nothing to end.
  void release() { *end_ = std::numeric_limits<double>::infinity(); }

 private:
  static constexpr double kLapsed = -1;

  std::atomic<double>* end_;
};

}  // namespace weft::agent
