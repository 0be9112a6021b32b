#pragma once

#include <functional>

#include "weft/model/run_status.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// What a coordinator does about one task of a run that it takes up.
struct Verdict {
  /// Journals store these numbers.
  enum class Kind : std::uint8_t {
    /// And so does all that depends on it.
    runs,
    /// Only for a lost output; its finished readers stand.
    remakes,
    stands,
  };

  Kind kind = Kind::runs;
  Fingerprint fingerprint;
  /// Empty unless it had ended, or is new.
  std::string reason;
  /// Of one that stands: how it ended, and what that tells its children.
  TaskState state = TaskState::succeeded;
  Signs signs = sign::kSucceeded;
  /// Of a loop that goes on.
  int turns_done = 0;
};

/// Whether a file is still there, or if it is node-local, was saved. It had this size when it was written.
using Survives = std::function<bool(const File&, Bytes)>;

/// Tasks are matched with those of `past` by name.
PerTask<Verdict> judge_tasks(const Workflow& workflow, const PerTask<Fingerprint>& fingerprints,
                             const RunStatus& past, const Survives& survives);

/// The same, but no output is looked for, and a task that has yet to read stands if it did so before.
PerTask<Verdict> judge_readers(const Workflow& workflow, const PerTask<Fingerprint>& fingerprints,
                               const RunStatus& past);

}  // namespace weft
