// Random workflows with every pattern, and what their commands, conditions and sources give.
#pragma once

#include "base/random.hpp"
#include "runtime/disk/disk.hpp"
#include "runtime/wire/messages.pb.h"

namespace weft::test {

/// The workflow may have a mistake that weft check would find.
std::string random_workflow_with_patterns(Random& random, bool is_elastic);
/// A key for a task of an elastic run, which may need a further job of a special kind.
const char* random_further_need(Random& random);

std::string_view sub_workflow();

bool is_declined(const wire::StartTask& order);
/// Fills in the report of an attempt that met no fault.
void report_outcome(const wire::StartTask& order, const Disk& disk, wire::AttemptReport& report);

}  // namespace weft::test
