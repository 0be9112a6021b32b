#pragma once

#include <bit>
#include <cstdint>

#include "weft/base/units.hpp"

namespace weft {

/// Sums that are equal on paper differ in their last bits, and must still tie.
inline constexpr double kTolerance = 1e-11;

inline bool clearly_less(Seconds a, Seconds b) { return a.count() < b.count() * (1 - kTolerance); }

/// Equal for times that tie, and else in their order. Unlike a comparison with a tolerance, it can sort.
/// The time must not be negative.
inline std::uint64_t tie_key(Seconds time) {
  constexpr unsigned kBitsDropped = 19;
  return (std::bit_cast<std::uint64_t>(time.count()) + (1U << (kBitsDropped - 1))) >> kBitsDropped;
}

}  // namespace weft
