#pragma once

#include "weft/status/run_status.hpp"

// Each of these throws an InputError for damage, or for records that do not fit together.
namespace weft::journal {

class Record;

/// Brings `status` up to date with the next record.
void apply_record(const Record& record, RunStatus& status);

struct Replayed {
  RunStatus status;
  /// This many of the bytes hold whole records.
  std::size_t whole = 0;
};

Replayed replay(std::string_view journal);

}  // namespace weft::journal
