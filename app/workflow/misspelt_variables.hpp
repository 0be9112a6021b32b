#pragma once

#include "weft/model/workflow.hpp"

namespace weft::app {

/// Throws a FileError for a command that reads a variable which nothing defines, if the task has one with
/// nearly that name. Bash would silently take it for empty.
void require_no_misspelt_variable(const Workflow& workflow);

}  // namespace weft::app
