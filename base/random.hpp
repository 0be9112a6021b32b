#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace weft {

/// The SplitMix64 generator. The standard distributions differ between libraries, but a seed must give the
/// same plan everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31U);
  }
  /// Gives a number in [0, count). The count must fit in 32 bits.
  std::uint32_t below(std::size_t count) {
    return static_cast<std::uint32_t>(((bits() >> 32U) * count) >> 32U);
  }
  /// Gives a number in [0, 1).
  double fraction() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  /// Draws from the standard normal distribution.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - fraction()));
    return radius * std::cos(2 * std::numbers::pi * fraction());
  }

 private:
  std::uint64_t state_;
};

}  // namespace weft
