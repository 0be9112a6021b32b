#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "weft/base/units.hpp"

namespace weft {

/// The limit on one annealing chain: either a time or a number of evaluations. With the latter, the result
/// does not depend on the clock.
class SearchBudget {
 public:
  using Clock = std::chrono::steady_clock;

  /// The budget also ends when `stop_requested` is set.
  SearchBudget(Seconds time, const std::atomic<bool>& stop_requested)
      : total_(time.count()), stop_requested_(&stop_requested) {}
  explicit SearchBudget(std::uint64_t evaluations) : total_(static_cast<double>(evaluations)) {}

  /// Counts one evaluation of a whole plan. Returns the fraction of the budget that was used before it, or
  /// nothing if the budget is used up.
  std::optional<double> next_evaluation() {
    const double used = stop_requested_ == nullptr ? evaluations_++ : Seconds(Clock::now() - start_).count();
    if (used >= total_ || (stop_requested_ != nullptr && stop_requested_->load(std::memory_order_relaxed)))
      return std::nullopt;
    return used / total_;
  }

 private:
  double total_;
  const std::atomic<bool>* stop_requested_ = nullptr;
  Clock::time_point start_ = Clock::now();
  double evaluations_ = 0;
};

}  // namespace weft
