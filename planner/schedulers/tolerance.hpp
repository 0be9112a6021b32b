#pragma once

#include <bit>
#include <cstdint>

#include "weft/base/units.hpp"

namespace weft {

/// Sums that are mathematically equal can differ in their last bits, and must still compare as equal.
inline constexpr double kTolerance = 1e-11;

inline bool clearly_less(Seconds a, Seconds b) { return a.count() < b.count() * (1 - kTolerance); }

/// A sort key that is equal for times within the tolerance. Unlike a comparison with a tolerance, it gives a
/// strict order. The time must not be negative.
inline std::uint64_t tie_key(Seconds time) {
  constexpr unsigned kBitsDropped = 19;
  return (std::bit_cast<std::uint64_t>(time.count()) + (1U << (kBitsDropped - 1))) >> kBitsDropped;
}

}  // namespace weft
