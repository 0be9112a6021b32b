#pragma once

#include "runtime/disk/disk.hpp"
#include "weft/model/workflow.hpp"
#include "weft/status/run_status.hpp"

namespace weft {

/// A task's fingerprint as journals stored it before there was a record of results.
struct OldFingerprint : Fingerprint {
  /// An input is missing, so `inputs` cannot be compared.
  bool lacks_input = false;
};

/// Computes fingerprints as old journals did, so never change how they are made. A `definition` covers a
/// task's command, variables, folder, inputs, outputs and parents.
///
/// `fragments` lists the first task of each fragment that was just added. If it is given, only those
/// fragments' tasks get fingerprints. These ignore tasks outside the fragment, which may not be expanded yet.
PerTask<OldFingerprint> old_fingerprints_of(const Workflow& workflow, const Disk& disk,
                                            std::span<const TaskId> fragments = {});

}  // namespace weft
