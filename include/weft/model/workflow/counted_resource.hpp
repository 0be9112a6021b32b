#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

// Resources other than cores, memory and GPUs: Slurm's generic resources and licences, and users' own limits.
namespace weft {

/// A type of GPU counts as a resource whose name is this and the type.
inline constexpr std::string_view kGpuTypePrefix = "gpu:";

/// What a task holds of one resource while it runs.
struct ResourceNeed {
  std::string name;
  std::int64_t count = 1;
  /// The most that all tasks together may hold, if the workflow says.
  std::optional<std::int64_t> limit;

  bool is_gpu_type() const { return name.starts_with(kGpuTypePrefix); }
  auto operator<=>(const ResourceNeed&) const = default;
};

struct Supply {
  std::int64_t count = 0;
  /// All nodes draw on the same supply, as with licences.
  bool is_shared = false;

  auto operator<=>(const Supply&) const = default;
};

/// What the tasks on one node can draw on, by name.
using Supplies = std::map<std::string, Supply>;

}  // namespace weft
