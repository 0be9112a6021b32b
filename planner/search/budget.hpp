#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "weft/base/units.hpp"

namespace weft {

/// How much one chain of the search may still do. Counting evaluations, it reads no clock.
class Budget {
 public:
  using Clock = std::chrono::steady_clock;

  /// It also ends once `called_off` is set.
  Budget(Seconds time, const std::atomic<bool>& called_off)
      : total_(time.count()), called_off_(&called_off) {}
  explicit Budget(std::uint64_t evaluations) : total_(static_cast<double>(evaluations)) {}

  /// Counts one evaluation of a whole plan, and gives the share that was spent before it; none if all was.
  std::optional<double> spend() {
    const double spent = called_off_ == nullptr ? evaluations_++ : Seconds(Clock::now() - start_).count();
    if (spent >= total_ || (called_off_ != nullptr && called_off_->load(std::memory_order_relaxed)))
      return std::nullopt;
    return spent / total_;
  }

 private:
  double total_;
  const std::atomic<bool>* called_off_ = nullptr;
  Clock::time_point start_ = Clock::now();
  double evaluations_ = 0;
};

}  // namespace weft
