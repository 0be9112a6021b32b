#pragma once

#include <mutex>

#include "base/os/periodic_thread.hpp"

namespace weft::os {

/// Sends heartbeats for a thread that is busy, such as in a long search or on a stalled disk. It stops after
/// `most_in_a_row` of them, so that a thread which hangs for good is noticed.
class BackupHeartbeat {
 public:
  BackupHeartbeat(std::chrono::duration<double> interval, int most_in_a_row, std::function<void()> action)
      : thread_(interval, [this, most_in_a_row, work = std::move(action)] {
          const std::unique_lock lock(mutex_, std::try_to_lock);
          if (lock && ++in_a_row_ <= most_in_a_row) work();
        }) {}

  /// The main thread must hold this lock while it touches anything that `action` uses. Taking it resets the
  /// count.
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
