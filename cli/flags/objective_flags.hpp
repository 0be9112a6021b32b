#pragma once

#include <array>

#include "app/config/objective_changes.hpp"
#include "cli/flags/flags.hpp"

namespace weft::cli {

/// An empty value for one of these is refused, so that an unset shell variable cannot remove a limit.
inline constexpr std::array kObjectiveFlags{"deadline", "max-cost", "min-reliability"};

void refuse_empty_objectives(Flags& flags);

/// Holds --deadline, --max-cost and --min-reliability as typed. The value `none` removes a limit.
struct ObjectiveFlags {
  std::string deadline;
  std::string max_cost;
  std::string min_reliability;

  void declare_objectives(Flags& flags);
  /// Throws an InputError for a bad value.
  app::ObjectiveChanges objective_changes() const;
};

}  // namespace weft::cli
