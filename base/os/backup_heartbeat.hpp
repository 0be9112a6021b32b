#pragma once

#include <mutex>

#include "base/os/periodic_thread.hpp"

namespace weft::os {

/// Does a chore for a thread that is busy elsewhere, such as in a long search or on a stalled disk. It gives
/// up on one that does not come back.
class BackupHeartbeat {
 public:
  BackupHeartbeat(std::chrono::duration<double> interval, int most_in_a_row, std::function<void()> action)
      : thread_(interval, [this, most_in_a_row, work = std::move(action)] {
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
  PeriodicThread thread_;
};

}  // namespace weft::os
