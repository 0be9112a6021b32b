#pragma once

#include <atomic>
#include <limits>

#include "runtime/wire/timing.hpp"

namespace weft {

/// Until when an agent's tasks may run, by the steady clock. It is in memory that a fork shares.
class Lease {
 public:
  Lease();
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  wire::Timeout end() const { return wire::Timeout(end_->load()); }
  bool has_lapsed() const { return *end_ == kLapsed; }

  /// A node that has just woken may have a lease that has run out, and that is yet to lapse or be renewed.
  bool has_run_out() const;
  /// Waits for that to be settled. Throws a std::system_error unless the lease holds.
  void require_held() const;
  /// One that has lapsed stays so until `release`.
  void renew(wire::Timeout end);
  void lapse_if_due(wire::Timeout now);
  /// No task is running, so there is nothing to end.
  void release() { *end_ = std::numeric_limits<double>::infinity(); }

 private:
  static constexpr double kLapsed = -1;

  std::atomic<double>* end_;
};

}  // namespace weft
