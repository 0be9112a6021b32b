#pragma once

#include "runtime/disk/disk.hpp"
#include "weft/model/workflow.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// As journals from before the record of results have them.
struct OldFingerprint : Fingerprint {
  /// Then `inputs` says nothing.
  bool lacks_input = false;
};

/// A definition is a task's command, variables, folder, inputs, outputs and parents. Never change how they
/// are made.
///
/// With `fragments`, the first task of each that was added, it gives theirs only. They take no account of
/// tasks outside their own piece, as those may or may not have grown by then.
PerTask<OldFingerprint> old_fingerprints_of(const Workflow& workflow, const Disk& disk,
                                            std::span<const TaskId> fragments = {});

}  // namespace weft
