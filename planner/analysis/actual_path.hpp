#pragma once

#include "weft/status/run_status.hpp"

namespace weft {

struct AttemptRef {
  TaskId task{};
  std::size_t index = 0;

  const AttemptStatus& in(const RunStatus& status) const { return status.tasks[task].attempts[index]; }
};

/// The critical path of a run as it happened, earliest attempt first. It is traced back from the attempt that
/// ended last, or from a running one that is overdue or repeats another. Each attempt waited for an earlier
/// attempt of its task, for a parent, or for an attempt that freed its core. The path includes the attempts
/// of placeholders.
std::vector<AttemptRef> actual_critical_path(const RunStatus& status, const Graph& graph);

}  // namespace weft
