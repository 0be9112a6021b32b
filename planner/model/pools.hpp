#pragma once

#include <optional>
#include <span>
#include <vector>

#include "weft/model/platform.hpp"
#include "weft/model/workflow/rules.hpp"

namespace weft {

/// One amount of a resource that tasks share out.
struct Pool {
  std::string name;
  /// This is empty if tasks on all nodes draw on it.
  std::optional<NodeId> node;

  auto operator<=>(const Pool&) const = default;
};

struct Draw {
  Pool pool;
  std::int64_t count = 0;
  std::int64_t total = 0;
};

/// Gives what a task with these rules takes from each pool on these nodes. If nothing says how much there is
/// of a resource, its tasks run one at a time.
std::vector<Draw> draws_of(const Rules& rules, const Platform& platform, std::span<const NodeId> nodes);

}  // namespace weft
