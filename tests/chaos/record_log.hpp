#pragma once

#include <vector>

#include "runtime/journal/records.pb.h"
#include "tests/chaos/task_catalog.hpp"

namespace weft::test {

/// Logs what a record says of tasks and jobs, for whoever looks into one seed. `numbered` has the catalog's
/// number for each of the coordinator's tasks.
void log_record(Seconds now, const journal::Record& record, const TaskCatalog& catalog,
                const std::vector<TaskId>& numbered);

}  // namespace weft::test
