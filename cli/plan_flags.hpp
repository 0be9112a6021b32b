#pragma once

#include <string>

#include "weft/cli/flags.hpp"
#include "weft/search/planner.hpp"

namespace weft::cli {

/// The flags of `auto`'s search, as typed; empty where not given.
struct SearchFlags {
  std::string search_time;
  std::string evaluations;
  std::string seed;

  /// Throws an InputError for a bad value.
  PlanOptions options_for(const std::string& algorithm) const;
};

/// What `weft plan` and `weft compare` share.
struct PlanFlags : SearchFlags {
  std::string model_name = "real";

  void declare(Flags& flags);
  CostModel model() const;
};

}  // namespace weft::cli
