#pragma once

#include <mutex>

#include "weft/os/metronome.hpp"

namespace weft::os {

/// Does a chore for a thread that is busy elsewhere, such as in a long search or on a stalled disk. It gives
/// up on one that does not come back.
class Understudy {
 public:
  Understudy(std::chrono::duration<double> interval, int most_in_a_row, std::function<void()> chore)
      : metronome_(interval, [this, most_in_a_row, work = std::move(chore)] {
          const std::unique_lock lock(mutex_, std::try_to_lock);
          if (lock && ++in_a_row_ <= most_in_a_row) work();
        }) {}

  /// To be held while touching anything that the chore does.
  [[nodiscard]] std::unique_lock<std::mutex> take_over() {
    std::unique_lock lock(mutex_);
    in_a_row_ = 0;
    return lock;
  }

 private:
  std::mutex mutex_;
  int in_a_row_ = 0;
  Metronome metronome_;
};

}  // namespace weft::os
