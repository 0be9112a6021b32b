#pragma once

#include "planner/search/annealers.hpp"

namespace weft {

// Each runs several chains at once, and gives the best schedule that any found.

/// A chain on each core that this process may use.
Schedule search_for(Seconds time, const SearchStart& start, std::uint64_t seed);
/// The same chains on every machine, which share the evaluations.
Schedule search_through(std::uint64_t evaluations, const SearchStart& start, std::uint64_t seed);

}  // namespace weft
