#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace weft {

/// SplitMix64. The standard distributions differ between libraries, and a seed must give one plan everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31U);
  }
  /// From 0 up to a count that fits 32 bits.
  std::uint32_t below(std::size_t count) {
    return static_cast<std::uint32_t>(((bits() >> 32U) * count) >> 32U);
  }
  /// From 0 up to 1.
  double fraction() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  /// Of mean 0 and deviation 1.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - fraction()));
    return radius * std::cos(2 * std::numbers::pi * fraction());
  }

 private:
  std::uint64_t state_;
};

}  // namespace weft
