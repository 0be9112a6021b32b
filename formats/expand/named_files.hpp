#pragma once

#include "formats/expand/build_context.hpp"

namespace weft::formats {

/// Gives the task the variables that name its inputs and outputs. Throws a FileError if it has one already.
void name_files(BuildContext& context, TaskId task);

}  // namespace weft::formats
