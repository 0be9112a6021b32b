#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/model/ids.hpp"
#include "weft/model/resources.hpp"

namespace weft {

/// A further job of an elastic run.
struct AllocationStatus {
  bool is_queued() const { return !start && !end; }
  /// Gives "queued", "running" or "ended", or "withdrawn" if it ended without having started.
  std::string_view state() const {
    if (end) return start ? "ended" : "withdrawn";
    return start ? "running" : "queued";
  }

  std::string job_id;
  std::string partition;
  int node_count = 1;
  /// What it asked for on each node, and once it has started what it got.
  Resources each;
  /// It has these once it has started.
  std::vector<NodeId> nodes;
  Seconds asked{0};
  std::optional<Seconds> start;
  std::optional<Seconds> end;
  /// Why it ended, unless the run had no more use for it.
  std::string cause;
};

}  // namespace weft
