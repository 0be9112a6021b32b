#pragma once

#include <limits>

#include "base/os/stopwatch.hpp"

namespace weft::agent {

/// Follows the coordinator's clock from its messages. It never goes back and is never ahead, so that no task
/// seems to start before its parent on another node has ended.
class RunClock {
 public:
  void advance_to(double time) {
    if (time <= now()) return;
    received_ = time;
    since_received_.restart();
  }

  double now() const {
    // This loses more time than any two hosts' clocks drift apart.
    constexpr double kRate = 0.9999;
    return received_ + (since_received_.elapsed().count() * kRate);
  }

 private:
  double received_ = -std::numeric_limits<double>::infinity();
  os::Stopwatch since_received_;
};

}  // namespace weft::agent
