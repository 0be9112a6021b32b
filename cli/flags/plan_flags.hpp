#pragma once

#include "app/config/plan_config.hpp"
#include "cli/flags/parameter_flags.hpp"
#include "cli/flags/search_flags.hpp"

namespace weft::cli {

/// The flags of the commands that plan a workflow and do not run it.
struct PlanFlags : SearchFlags {
  std::string model = "real";
  ParameterFlags parameters;

  /// Each command declares --platform, --algorithm and the objectives itself, if it has them.
  void declare(Flags& flags);
  /// Throws an InputError for a bad value.
  app::PlanConfig config() const;
};

}  // namespace weft::cli
