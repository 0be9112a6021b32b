#pragma once

#include "planner/search/assignment.hpp"
#include "planner/search/budget.hpp"
#include "planner/search/lanes.hpp"

// Each runs one chain of simulated annealing, and gives the best that it saw. docs/planning.md explains them.
namespace weft {

struct SearchStart {
  const Costs* costs;
  const Schedule* schedule;
  /// A makespan that ends the search.
  Seconds lower_bound;
};

/// Judges a move from the moved task's neighbours alone, so one evaluation tries several moves for each task.
Assignment anneal_in_lanes(const SearchStart& start, const Lanes& lanes, std::uint64_t seed, Budget budget);

/// For any needs. One evaluation tries one move, mostly of a task that holds up the end.
Assignment anneal_with_any_needs(const SearchStart& start, std::uint64_t seed, Budget budget);

}  // namespace weft
