#pragma once

#include "planner/search/assignment.hpp"
#include "planner/search/lanes.hpp"
#include "planner/search/search_budget.hpp"

// Each function runs one chain of simulated annealing, and returns the best assignment that it saw.
// docs/planning.md explains them.
namespace weft {

/// The schedule that the search starts from.
struct SearchStart {
  const Costs* costs;
  const Schedule* schedule;
  /// The search stops if it reaches this makespan.
  Seconds lower_bound;
};

/// The fast annealer, for platforms that can be split into lanes. It evaluates a move from the moved task's
/// neighbours alone, so one evaluation of the whole plan tries several moves for each task.
Assignment anneal_in_lanes(const SearchStart& start, const Lanes& lanes, std::uint64_t seed,
                           SearchBudget budget);

/// The general annealer, for any mix of resource needs. Each evaluation tries one move, often of a task on
/// the critical chain.
Assignment anneal_with_any_needs(const SearchStart& start, std::uint64_t seed, SearchBudget budget);

}  // namespace weft
