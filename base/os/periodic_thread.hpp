#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace weft::os {

/// Calls a function at intervals until it is destroyed. Its thread blocks all signals.
class PeriodicThread {
 public:
  PeriodicThread(std::chrono::duration<double> interval, std::function<void()> action);
  /// The action is called at once, and returns the time until its next call.
  explicit PeriodicThread(std::function<std::chrono::duration<double>()> action);

 private:
  std::jthread thread_;
};

}  // namespace weft::os
