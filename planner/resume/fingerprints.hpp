#pragma once

#include <functional>
#include <span>

#include "weft/model/run_status.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// What tells one state of a file that no task writes from another, such as its size and time. Empty if it is
/// gone.
using StampOf = std::function<std::optional<std::string>(const File&)>;

/// A definition is a task's command, variables, folder, inputs, outputs and parents: not its needs, retries
/// or estimate. Journals store these: never change how they are made.
///
/// With `pieces`, the first task of each that was added, it gives theirs only. They take no account of tasks
/// outside their own piece, as those may or may not have grown by then.
PerTask<Fingerprint> fingerprints_of(const Workflow& workflow, const StampOf& stamp_of,
                                     std::span<const TaskId> pieces = {});

}  // namespace weft
