#include "weft/agent/speed_kernel.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <thread>
#include <vector>

#include "weft/os/stopwatch.hpp"

namespace weft {
namespace {

/// The rate that defines speed 1. Users' estimates rest on it and on the kernel: never change either.
constexpr double kRoundsPerSecondAtSpeedOne = 75'000;

/// Lets the clock rise, and spends what a CPU quota had saved up.
constexpr std::chrono::duration<double> kWarmUp{0.04};
/// A whole number of the usual quota periods.
constexpr std::chrono::duration<double> kWindow{0.1};
constexpr std::size_t kWindows = 6;

/// One chain of dependent integer, floating-point and cache operations. A kernel that fills the core's units
/// instead swings by half with whatever runs on the sibling hardware thread during the short measurement.
class Kernel {
 public:
  Kernel() {
    for (std::uint32_t& entry : table_) entry = static_cast<std::uint32_t>(next_random() >> 32U);
  }

  void run_round() {
    for (std::size_t step = 0; step < table_.size(); ++step) {
      const std::uint64_t picked = table_[next_random() >> 54U];
      state_ ^= picked;
      sum_ = (sum_ * 0.5) + static_cast<double>(static_cast<std::int64_t>(state_ >> 40U));
      state_ += static_cast<std::uint64_t>(static_cast<std::int64_t>(sum_));
    }
  }
  double sum() const { return sum_; }

 private:
  std::uint64_t next_random() { return state_ = (state_ * 6364136223846793005U) + 1442695040888963407U; }

  std::array<std::uint32_t, 1024> table_{};
  std::uint64_t state_ = 1;
  double sum_ = 0;
};

double rounds_per_second(const os::Stopwatch& watch) {
  Kernel kernel;
  while (watch.elapsed() < kWarmUp) kernel.run_round();
  std::array<double, kWindows> rates{};
  for (double& rate : rates) {
    const auto start = watch.elapsed();
    int rounds = 0;
    for (; watch.elapsed() < start + kWindow; ++rounds) kernel.run_round();
    rate = rounds / (watch.elapsed() - start).count();
  }
  // The second best, as a passing disturbance slows some windows and a quota's slack can flatter one.
  std::ranges::sort(rates, std::greater());
  // Using the result keeps the compiler from dropping the work.
  return std::isnan(kernel.sum()) ? 0 : rates[1];
}

}  // namespace

double measure_speed(int threads) {
  std::atomic<double> total = 0;
  {
    const os::Stopwatch watch;
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (int worker = 0; worker < threads; ++worker)
      workers.emplace_back([&] { total += rounds_per_second(watch); });
  }
  return total / threads / kRoundsPerSecondAtSpeedOne;
}

}  // namespace weft
