#pragma once

#include <algorithm>
#include <limits>
#include <string>

#include "weft/base/units.hpp"

namespace weft {

/// The memory of a node that states none.
inline constexpr Bytes kUnlimitedMemory{std::numeric_limits<std::int64_t>::max()};

/// What a task needs, or what a node has.
struct Resources {
  int cores = 1;
  Bytes memory;
  int gpus = 0;

  bool covers(const Resources& need) const {
    return cores >= need.cores && memory >= need.memory && gpus >= need.gpus;
  }
  Resources& operator+=(const Resources& other) {
    cores += other.cores;
    gpus += other.gpus;
    memory.count += other.memory.count;
    return *this;
  }
  Resources& operator-=(const Resources& other) {
    cores -= other.cores;
    gpus -= other.gpus;
    memory.count -= other.memory.count;
    return *this;
  }
  /// This order is only for sorting and maps. Use `covers` to compare amounts.
  auto operator<=>(const Resources&) const = default;
};

/// Takes the smaller amount of each resource.
inline Resources least_of(const Resources& a, const Resources& b) {
  return {std::min(a.cores, b.cores), std::min(a.memory, b.memory), std::min(a.gpus, b.gpus)};
}

/// Takes the larger amount of each resource.
inline Resources most_of(const Resources& a, const Resources& b) {
  return {std::max(a.cores, b.cores), std::max(a.memory, b.memory), std::max(a.gpus, b.gpus)};
}

/// How many tasks with these needs fit at once.
inline int count_fitting(const Resources& need, const Resources& capacity) {
  std::int64_t count = capacity.cores / need.cores;
  if (need.memory.count > 0) count = std::min(count, capacity.memory.count / need.memory.count);
  if (need.gpus > 0) count = std::min<std::int64_t>(count, capacity.gpus / need.gpus);
  return static_cast<int>(count);
}

inline std::string to_text(const Resources& resources) {
  std::string text = counted(resources.cores, "core");
  const bool has_memory = resources.memory.count > 0 && resources.memory != kUnlimitedMemory;
  if (resources.gpus > 0) text += (has_memory ? ", " : " and ") + counted(resources.gpus, "GPU");
  if (has_memory) text += " and " + to_text(resources.memory) + " of memory";
  return text;
}

}  // namespace weft
