#pragma once

#include "cli/flags/objective_flags.hpp"
#include "weft/search/planner.hpp"

namespace weft::cli {

/// Holds the flags that runs and plans share, as typed. One that is not given is empty.
struct SearchFlags : ObjectiveFlags {
  std::string algorithm{kAutoAlgorithm};
  std::string platform;
  std::string search_time;
  std::string evaluations;
  std::string seed;
  std::string history;

  /// Throws an InputError for a bad value.
  PlanOptions search_options() const;
};

}  // namespace weft::cli
