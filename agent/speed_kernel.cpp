#include "weft/agent/speed_kernel.hpp"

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
constexpr double kRoundsPerSecondAtSpeedOne = 45'000;

/// Lets the clock rise, and spends what a CPU quota had saved up.
constexpr std::chrono::duration<double> kWarmUp{0.04};
/// A whole number of the usual quota periods, 100 ms and less.
constexpr std::chrono::duration<double> kTimed{0.4};

/// A mix of integer, floating-point and cache work, with independent chains as in ordinary programs.
class Kernel {
 public:
  void run_round() {
    for (std::size_t step = 0; step < table_.size(); ++step) {
      state_ = (state_ * 6364136223846793005U) + 1442695040888963407U;
      const double picked = table_[state_ >> 52U];
      table_[step] = std::sqrt((picked * picked * 0.5) + static_cast<double>(state_ >> 56U));
      sum_ += picked;
    }
  }
  double sum() const { return sum_; }

 private:
  std::array<double, 4096> table_{};
  std::uint64_t state_ = 1;
  double sum_ = 0;
};

double rounds_per_second(const os::Stopwatch& watch) {
  Kernel kernel;
  while (watch.elapsed() < kWarmUp) kernel.run_round();
  const auto start = watch.elapsed();
  double rounds = 0;
  for (; watch.elapsed() < start + kTimed; ++rounds) kernel.run_round();
  // Using the result keeps the compiler from dropping the work.
  return std::isnan(kernel.sum()) ? 0 : rounds / (watch.elapsed() - start).count();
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
