#pragma once

#include <array>

#include "planner/analysis/actual_path.hpp"

namespace weft {

/// Where the difference between a run and its prediction came from.
struct Explanation {
  enum Cause : std::uint8_t {
    estimates,
    node_speed,
    transfers,
    launch,
    /// Waits for further jobs.
    queue,
    retries,
    lost_nodes,
    /// Tasks were moved, the plan's own critical path was longer or shorter than this one would have been, or
    /// a task waited for a timer or a limit.
    order,
    /// Tasks that the plan had were skipped.
    branches,
    /// What was still to do when a task or the run ended early.
    not_run,
    kCount
  };
  struct Part {
    Seconds seconds{0};
    /// The step that contributed most to this part. For node speed and lost nodes, it is a node.
    std::string culprit;
  };

  /// The sum of the parts. It is the makespan minus the prediction, or during a run, how late the end of the
  /// critical path is.
  Seconds difference{0};
  std::array<Part, kCount> parts;
  /// The critical path waited this long for further jobs. The part `queue` is this less the planned waits.
  Seconds queued{0};
  /// The actual critical path, without placeholders.
  std::vector<AttemptRef> path;
};

/// Empty until an attempt has ended.
std::optional<Explanation> explain(const RunStatus& status);

}  // namespace weft
