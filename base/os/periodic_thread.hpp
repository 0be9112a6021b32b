#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace weft::os {

/// Calls a function at intervals, on a thread that takes no signal, until it is destroyed.
class PeriodicThread {
 public:
  PeriodicThread(std::chrono::duration<double> interval, std::function<void()> on_beat);

 private:
  std::jthread thread_;
};

}  // namespace weft::os
