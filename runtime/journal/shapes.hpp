#pragma once

#include "runtime/journal/records.pb.h"
#include "weft/status/run_status.hpp"

namespace weft::journal {

/// Describes the part of the workflow that the status does not know yet.
Record shape_record(const Workflow& whole, const RunStatus& status);
void apply_shape(const Shape& stored, RunStatus& status);

}  // namespace weft::journal
