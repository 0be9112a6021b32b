#pragma once

#include <span>
#include <vector>

#include "planner/learning/past_run.hpp"

namespace weft {

/// The samples of the history that a step is predicted from.
struct Observations {
  struct One {
    const PastRun::Sample* sample;
    const Hardware* hardware;
    /// The index of its run, counted from the newest that has the step.
    int run;
  };

  /// The runs come newest first, and must outlive the result.
  static Observations of(const Step& step, std::span<const PastRun> runs, bool has_compressed_inputs);

  std::vector<One> all;
  int runs = 0;
  /// The samples are from before a small edit to the step.
  bool are_of_earlier_command = false;
  bool count_uncompressed = true;
};

}  // namespace weft
