#pragma once

#include "weft/model/workflow.hpp"

namespace weft::formats {

/// Drops each kind of an edge that a stronger kind on that edge overrules. Then, if B recovers from A's
/// failure, it makes every task that depends on A also wait for B. Throws a FileError if that leaves a
/// node-local file with no writer.
void wire_handlers(Workflow& workflow);

}  // namespace weft::formats
