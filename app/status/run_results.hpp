#pragma once

#include "client/tasks/protocol.hpp"
#include "runtime/store/run_folder.hpp"
#include "weft/model/workflow.hpp"
#include "weft/status/scaling.hpp"

// These functions tell what a run has made.
namespace weft::app {

/// Gives the workflow as far as it has grown. The journal names no files, so they come from the run's copy of
/// its workflow.
Workflow workflow_of(const RunFolder& run, const RunStatus& status);

/// Makes this host see the run's last outputs, where it may have cached their absence or their old sizes. It
/// does not throw.
void refresh_outputs(const RunFolder& run, const RunStatus& status);

client::Tally tally_of(const RunStatus& status);
/// The snapshot lists only the results inside the workflow's folder, with paths relative to it.
client::Snapshot snapshot_of(const client::Follow& question);

Scaling scaling_in(const RunFolder& run);

/// Gives the values that the parameters had when the run was last started or resumed.
Variables parameters_of(const RunFolder& run);

}  // namespace weft::app
