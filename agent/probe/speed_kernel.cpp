#include "agent/probe/speed_kernel.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "base/os/stopwatch.hpp"

namespace weft::agent {
namespace {

/// This rate defines speed 1. Users' estimates rest on it and on the kernel, so never change either.
constexpr double kRoundsPerSecondAtSpeedOne = 75'000;

/// The warm-up lets the clock rise, and uses up what a CPU quota had saved.
constexpr std::chrono::duration<double> kWarmUp{0.04};
/// This is a whole number of the usual quota periods.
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

/// Using the result keeps the compiler from dropping the work.
void use_result(const Kernel& kernel) { [[maybe_unused]] const volatile double sum = kernel.sum(); }

MeasuredSpeed measure_one_thread(const os::Stopwatch& watch, double share_of_time) {
  Kernel kernel;
  while (watch.elapsed() < kWarmUp * share_of_time) kernel.run_round();
  // A rate is rounds per second of processor time. A share is processor time per second.
  std::array<double, kWindows> rates{};
  std::array<double, kWindows> shares{};
  for (std::size_t window = 0; window < kWindows; ++window) {
    const auto start = watch.elapsed();
    const double cpu_before = os::thread_cpu_seconds();
    int rounds = 0;
    for (; rounds == 0 || watch.elapsed() < start + (kWindow * share_of_time); ++rounds) kernel.run_round();
    const double cpu = os::thread_cpu_seconds() - cpu_before;
    rates.at(window) = rounds / cpu;
    shares.at(window) = cpu / (watch.elapsed() - start).count();
  }
  use_result(kernel);
  // A passing disturbance slows some windows, and a quota's slack flatters one at the cost of the next.
  std::ranges::sort(rates, std::greater());
  std::ranges::sort(shares, std::greater());
  const double share = (shares[1] + shares[2] + shares[3]) / 3;
  return {share * rates[1] / kRoundsPerSecondAtSpeedOne, share};
}

template <class Work>
void on_threads(int count, Work work) {
  std::vector<std::jthread> workers;
  workers.reserve(count);
  for (int worker = 0; worker < count; ++worker) workers.emplace_back(work);
}

}  // namespace

MeasuredSpeed measure_speed(int threads, bool quick) {
  std::atomic<double> speed = 0;
  std::atomic<double> cpu_share = 0;
  const os::Stopwatch watch;
  on_threads(threads, [&] {
    const MeasuredSpeed one = measure_one_thread(watch, quick ? 0.025 : 1);
    speed += one.speed / threads;
    cpu_share += one.cpu_share / threads;
  });
  return {speed, cpu_share};
}

void compute_for(double seconds, int threads) {
  constexpr int kRoundsAtOnce = 20;
  const double head_start = os::process_cpu_seconds();
  on_threads(threads, [&] {
    Kernel kernel;
    std::int64_t rounds = 0;
    do {
      for (int round = 0; round < kRoundsAtOnce; ++round) kernel.run_round();
      rounds += kRoundsAtOnce;
    } while (static_cast<double>(rounds) * (1 + (head_start / os::thread_cpu_seconds())) <
             seconds * kRoundsPerSecondAtSpeedOne);
    use_result(kernel);
  });
}

}  // namespace weft::agent
