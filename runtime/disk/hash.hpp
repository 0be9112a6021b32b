#pragma once

#include <cstdint>
#include <string_view>

#include <xxhash.h>

namespace weft {

// The record of results stores these hashes, so never change how they are made.

inline std::uint64_t hash_text(std::uint64_t seed, std::string_view text) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

inline std::uint64_t hash_pair(std::uint64_t first, std::uint64_t second) {
  return XXH3_64bits_withSeed(&second, sizeof second, first);
}

}  // namespace weft
