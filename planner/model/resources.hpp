#pragma once

#include <limits>
#include <string>

#include "weft/model/units.hpp"

namespace weft {

/// The memory of a node that states none.
inline constexpr Bytes kUnlimitedMemory{std::numeric_limits<std::int64_t>::max()};

/// What a task needs, or what a node has.
struct Resources {
  int cores = 1;
  Bytes memory;

  bool covers(const Resources& need) const { return cores >= need.cores && memory >= need.memory; }
  Resources& operator+=(const Resources& other) {
    cores += other.cores;
    memory.count += other.memory.count;
    return *this;
  }
  Resources& operator-=(const Resources& other) {
    cores -= other.cores;
    memory.count -= other.memory.count;
    return *this;
  }
  bool operator==(const Resources&) const = default;
};

inline std::string to_text(const Resources& resources) {
  std::string text = counted(resources.cores, "core");
  if (resources.memory.count > 0 && resources.memory != kUnlimitedMemory) {
    text += " and " + to_text(resources.memory) + " of memory";
  }
  return text;
}

}  // namespace weft
