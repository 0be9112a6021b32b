#pragma once

#include "weft/model/workflow.hpp"

namespace weft::formats {

/// Throws a FileError that shows a cycle as its path. `ways` says how tasks of this format wait for others.
void require_no_cycle(const Workflow& workflow, std::string_view ways);

}  // namespace weft::formats
