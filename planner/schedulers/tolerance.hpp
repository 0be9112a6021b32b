#pragma once

#include <cmath>
#include <cstdint>

#include "weft/model/units.hpp"

namespace weft {

/// Sums that are equal on paper differ in their last bits, and must still tie.
inline constexpr double kTolerance = 1e-11;

inline bool clearly_less(Seconds a, Seconds b) { return a < b * (1 - kTolerance); }

/// Equal for times that tie. Unlike a comparison with a tolerance, it can order a heap.
inline double tie_key(Seconds time) {
  constexpr int kBitsKept = 34;
  int exponent = 0;
  const double fraction = std::frexp(time.count(), &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, kBitsKept)), exponent - kBitsKept);
}

}  // namespace weft
