#pragma once

#include "runtime/record/workspace.hpp"

namespace weft {

/// Cleans up after an open attempt whose node was lost: what it wrote goes to the kept files, and the files
/// that it moved aside are restored. If it has saved a checkpoint, its outputs stay with that instead. None
/// of its processes may be left. A file that appeared in an output folder after `dead_since`, in nanoseconds
/// since 1970, counts as the user's. Gives messages for the user.
std::vector<std::string> undo_lost_attempt(const Workspace& workspace, const std::string& attempt,
                                           std::int64_t dead_since = INT64_MAX);
/// Saves files that were moved aside for an attempt that the record does not know, as after a power cut. Call
/// it only while no run is going.
std::vector<std::string> keep_forgotten_asides(const Workspace& workspace);

/// Gives the version that the attempt's checkpoint has now, or zero if there is none.
std::uint64_t version_of_checkpoint(const Disk& disk, const results::Began& began);
/// Fills in the output's `own` list with the recorded files that this workflow made at and under its path.
void add_own_files(const Record& record, const std::string& workflow, std::uint64_t key,
                   files::OutputPlan::Output& output);
/// Adds the observed outputs to the result, in place of any with the same paths.
void merge_outputs(const files::Observed& observed, std::uint64_t sequence, results::Result& result);

}  // namespace weft
