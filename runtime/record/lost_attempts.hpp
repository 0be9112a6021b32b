#pragma once

#include "runtime/record/workspace.hpp"

namespace weft {

/// Undoes an open attempt whose node never did: what it wrote is kept, and the files that it moved aside
/// return. None of its processes may be left. What came into an output folder after `dead_since`, in
/// nanoseconds after 1970, is taken for the user's. Gives notes for the user.
std::vector<std::string> undo_lost_attempt(const Workspace& workspace, const std::string& attempt,
                                           std::int64_t dead_since = INT64_MAX);
/// Keeps what is moved aside for no attempt that the record knows, as after a power cut. No run may be going.
std::vector<std::string> keep_forgotten_asides(const Workspace& workspace);

/// Adds what is known of the files at and under the output's path, as far as this workflow made them.
void add_own_files(const Record& record, const std::string& workflow, std::uint64_t key,
                   files::OutputPlan::Output& output);
/// Replaces the result's outputs of the same paths.
void merge_outputs(const files::Observed& observed, std::uint64_t sequence, results::Result& result);

}  // namespace weft
