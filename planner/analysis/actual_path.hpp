#pragma once

#include "weft/status/run_status.hpp"

namespace weft {

struct AttemptRef {
  TaskId task{};
  std::size_t index = 0;

  const AttemptStatus& in(const RunStatus& status) const { return status.tasks[task].attempts[index]; }
};

/// The attempt that ended last or is most overdue, after the one that it waited for, and so on back to the
/// start. An attempt waits for its own earlier one, for a parent, or for one that freed its core.
std::vector<AttemptRef> actual_critical_path(const RunStatus& status, const Graph& graph);

}  // namespace weft
