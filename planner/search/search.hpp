#pragma once

#include "planner/search/annealers.hpp"

namespace weft {

// Each function runs several annealing chains in parallel, and returns the best schedule that any of them
// found.

/// Runs one chain on each core that this process may use.
Schedule anneal_for_time(Seconds time, const SearchStart& start, std::uint64_t seed);
/// Divides the evaluations among a fixed number of chains, so that every machine gives the same result.
Schedule anneal_for_evaluations(std::uint64_t evaluations, const SearchStart& start, std::uint64_t seed);

}  // namespace weft
