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

  // The rest are for `auto` alone.
  /// If left out, a second at most, and less for a small or short workflow.
  std::optional<Seconds> search_time;
  /// Stop after this many evaluations of a whole plan instead of by the clock, so that a seed always gives
  /// the same plan. With zero, it only runs the schedulers.
  std::optional<std::uint64_t> evaluations;
  std::uint64_t seed = 1;

  /// If given, no algorithm runs.
  std::shared_ptr<const SavedPlan> saved;
};

/// What make_plan accepts, `auto` first.
std::vector<std::string_view> algorithm_names();

/// Throws an InputError, with the nearest match, for any other name.
void require_known_algorithm(std::string_view algorithm);

Plan make_plan(const Costs& costs, const PlanOptions& options = {});

}  // namespace weft
