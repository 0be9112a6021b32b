#pragma once

#include "weft/model/workflow.hpp"

namespace weft {

/// Drops the ties that a stronger one on the same edge overrules. Then it makes each task that `recovers` a
/// parent of those that wait for what it makes up for. Throws a FileError if that leaves a node-local file
/// with no writer.
void wire_handlers(Workflow& workflow);

}  // namespace weft
