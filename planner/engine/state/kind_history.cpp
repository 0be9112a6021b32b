#include "planner/engine/state/kind_history.hpp"

#include <algorithm>

namespace weft::engine {

Seconds KindHistory::mean_wait_with(Seconds total, int count) const {
  return ((mean_wait_ * waits_) + total) / (waits_ + count);
}

void KindHistory::note_wait(Seconds wait) {
  constexpr double kMostRemembered = 8;
  waits_ = std::min(waits_ + 1, kMostRemembered);
  mean_wait_ += (wait - mean_wait_) / waits_;
}

/// A job has less time than it asked for if its agents joined late, or if the site's policy shortened it. The
/// next job asks for that much more, and only if that cannot help do longer jobs count as impossible.
Seconds KindHistory::note_start(Seconds asked, Seconds granted, Seconds longest) {
  constexpr Seconds kLatestJoining{420};
  failures_ = 0;
  most_granted_ = later(most_granted_, granted);
  // Both may be infinite.
  shortfall_ = granted < asked ? sooner(asked - granted, kLatestJoining) : Seconds{0};
  if (granted >= asked * 0.9) {
    if (granted > longest) longest = most_asked_;
  } else if (asked - granted > kLatestJoining || asked >= most_asked_) {
    longest = sooner(most_granted_, most_asked_);
  }
  return later(longest, sooner(granted, most_asked_));
}

void KindHistory::note_failure(bool is_for_good) {
  constexpr int kMostFailures = 3;
  is_closed_ |= ++failures_ >= kMostFailures || is_for_good;
}

}  // namespace weft::engine
