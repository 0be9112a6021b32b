#pragma once

#include "runtime/journal/records.pb.h"
#include "weft/status/run_status.hpp"

// The records by which a run passes from one coordinator to the next.
namespace weft::journal {

void apply_creation(const Created& created, RunStatus& status);
void apply_opened(const Opened& opened, RunStatus& status);
/// Carries over what is known of the tasks and nodes of the same names.
void apply_plan(const Planned& plan, RunStatus& status);

Slot slot_of(const Planned::Task& planned, const RunStatus& status);

}  // namespace weft::journal
