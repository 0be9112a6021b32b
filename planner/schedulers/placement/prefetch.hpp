#pragma once

#include <span>

#include "weft/base/units.hpp"

namespace weft {

/// Asks the processor to load this address into its cache.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  // GCC drops the call to a function that does nothing but prefetch.
  asm volatile("");
}

inline void prefetch_all(std::span<const Seconds> row) {
  constexpr std::size_t kInCacheLine = 8;
  for (std::size_t index = 0; index < row.size(); index += kInCacheLine) prefetch(&row[index]);
}

}  // namespace weft
