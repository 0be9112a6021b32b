#pragma once

#include <optional>
#include <string>

#include "weft/base/units.hpp"

namespace weft {

/// Why a job is in Slurm's queue, and until when.
struct QueueWait {
  /// This is Slurm's word, such as Priority.
  std::string reason;
  /// This says the same in plain words.
  std::string explanation;
  /// It counts seconds since 1970, and is empty if Slurm has no estimate.
  std::optional<Seconds> expected_start;
};

}  // namespace weft
