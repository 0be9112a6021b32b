#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/model/costs.hpp"
#include "weft/model/saved_plan.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// Runs the schedulers that fit in the search time, and improves the best plan by local search.
inline constexpr std::string_view kAutoAlgorithm = "auto";

struct PlanOptions {
  std::string algorithm{kAutoAlgorithm};

  // Only `auto` uses the next four.
  /// The default is `longest_default_search`, and less for a small or short workflow.
  std::optional<Seconds> search_time;
  /// Stop after this many evaluations of a whole plan instead of by the clock, so that a seed always gives
  /// the same plan. With zero, it only runs the schedulers.
  std::optional<std::uint64_t> evaluations;
  std::uint64_t seed = 1;
  Seconds longest_default_search{1};

  /// If this is set, the saved plan is followed and no algorithm runs.
  std::shared_ptr<const SavedPlan> saved;
};

/// The names that make_plan accepts, with `auto` first.
std::vector<std::string_view> algorithm_names();

/// Throws an InputError that suggests the nearest match if the name is not one of those.
void require_known_algorithm(std::string_view algorithm);

/// How long `auto` may take for a workflow of about this makespan.
Seconds search_time_for(const Costs& costs, const PlanOptions& options, Seconds makespan);

Plan make_plan(const Costs& costs, const PlanOptions& options = {});

}  // namespace weft
