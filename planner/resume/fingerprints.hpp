#pragma once

#include <functional>

#include "weft/model/run_status.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// What tells one state of a file that no task writes from another, such as its size and time. Empty if it is
/// gone.
using StampOf = std::function<std::optional<std::string>(const File&)>;

/// A definition is a task's command, variables, folder, inputs, outputs and parents: not its needs, retries
/// or estimate. Journals store these: never change how they are made.
PerTask<Fingerprint> fingerprints_of(const Workflow& workflow, const StampOf& stamp_of);

}  // namespace weft
