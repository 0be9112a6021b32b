#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace weft::os {

/// Calls a function at intervals until it is destroyed. Its thread blocks all signals.
class PeriodicThread {
 public:
  PeriodicThread(std::chrono::duration<double> interval, std::function<void()> action);

 private:
  std::jthread thread_;
};

}  // namespace weft::os
