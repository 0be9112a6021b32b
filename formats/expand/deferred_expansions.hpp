#pragma once

#include "formats/expand/build_context.hpp"

namespace weft::formats {

/// If the task must read a glob, a table or a sub-workflow during the run, this records what it will read.
void add_expansion(BuildContext& context, TaskId task);

/// Makes a sweep expand together with `leader` if both read the same sources, so that their members pair up.
void follow_if_same_sources(const BuildContext& context, TaskId sweep_task, TaskId leader);

}  // namespace weft::formats
