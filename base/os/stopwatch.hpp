#pragma once

#include <chrono>
#include <ctime>

namespace weft::os {

/// Measures the time since it was made or restarted.
class Stopwatch {
 public:
  std::chrono::duration<double> elapsed() const { return std::chrono::steady_clock::now() - start_; }
  void restart() { start_ = std::chrono::steady_clock::now(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

inline double seconds_on(clockid_t clock) {
  timespec time{};
  static_cast<void>(clock_gettime(clock, &time));
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9);
}

/// All processes on a host share this clock.
inline std::chrono::duration<double> steady_now() {
  return std::chrono::steady_clock::now().time_since_epoch();
}
inline std::chrono::duration<double> unix_now() {
  return std::chrono::system_clock::now().time_since_epoch();
}
inline double thread_cpu_seconds() { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }
inline double process_cpu_seconds() { return seconds_on(CLOCK_PROCESS_CPUTIME_ID); }

}  // namespace weft::os
