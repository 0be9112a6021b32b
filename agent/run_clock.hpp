#pragma once

#include <limits>

#include "base/os/stopwatch.hpp"

namespace weft {

/// The coordinator's clock, as far as its messages tell. It never goes back and is never ahead, so that no
/// task seems to start before its parent on another node has ended.
class RunClock {
 public:
  void hear(double time) {
    if (time <= now()) return;
    heard_ = time;
    since_heard_.restart();
  }

  double now() const {
    // Slower than any two hosts' clocks drift apart.
    constexpr double kRate = 0.9999;
    return heard_ + (since_heard_.elapsed().count() * kRate);
  }

 private:
  double heard_ = -std::numeric_limits<double>::infinity();
  os::Stopwatch since_heard_;
};

}  // namespace weft
