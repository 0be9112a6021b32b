#pragma once

#include "weft/model/run_status.hpp"
#include "weft/os/files.hpp"

namespace weft::journal {

class Record;

/// Brings `status` up to date with the next record. Throws an InputError if they do not fit together.
void apply_record(const Record& record, RunStatus& status);

/// A run whose coordinator is gone without having ended it is `interrupted`. That is judged by its lock,
/// unless the caller knows better.
RunStatus read_status(const os::Path& journal, bool known_alive = false);

}  // namespace weft::journal
