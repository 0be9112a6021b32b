#pragma once

#include <optional>

#include "runtime/store/run_folder.hpp"

namespace weft::app {

struct RunResult {
  enum class Ending : std::uint8_t {
    succeeded,
    /// No task had to run.
    up_to_date,
    /// Another Slurm job will continue the run.
    handed_on,
    /// The run failed, or was cancelled or interrupted. Its status says why.
    failed,
  };

  Ending ending = Ending::failed;
  /// This is empty if all was up to date.
  std::optional<RunFolder> folder;
};

}  // namespace weft::app
