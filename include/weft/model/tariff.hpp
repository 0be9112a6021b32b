#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "weft/model/resources.hpp"

namespace weft {

inline constexpr Seconds kHour{3600};

/// Says how the time for which a machine is held is rounded for its bill.
struct Billing {
  /// A step that is begun is billed in full. Zero means no rounding.
  Seconds step{0};
  Seconds minimum{0};

  double hours_for(Seconds held) const {
    // Without this margin, a rounding error could begin another step.
    constexpr double kLastDigit = 1e-9;
    const Seconds rounded = step.count() > 0 ? step * std::ceil((held / step) - kLastDigit) : held;
    return later(rounded, minimum) / kHour;
  }
  auto operator<=>(const Billing&) const = default;
};

/// Hourly prices: either one for the whole node, or Slurm's billing weights for each resource.
struct Tariff {
  double per_node = 0;
  double per_core = 0;
  double per_gibibyte = 0;
  double per_gpu = 0;
  /// Only the most expensive resource is billed, as with Slurm's MAX_TRES.
  bool counts_largest = false;

  /// Gives the hourly price of `part` of a node that has `cores_of_node`.
  double hourly(const Resources& part, int cores_of_node) const {
    const double gibibytes =
        part.memory == kUnlimitedMemory ? 0 : static_cast<double>(part.memory.count) / 0x1p30;
    const double node = per_node * part.cores / std::max(cores_of_node, 1);
    const double cores = per_core * part.cores;
    const double memory = per_gibibyte * gibibytes;
    const double gpus = per_gpu * part.gpus;
    return counts_largest ? std::max({node, cores, memory, gpus}) : node + cores + memory + gpus;
  }
};

/// What Slurm bills where a partition has no weights.
inline constexpr Tariff kCoreHours{.per_core = 1};

}  // namespace weft
