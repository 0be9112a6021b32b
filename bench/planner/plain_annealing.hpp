#pragma once

#include "tests/oracle/plain_problem.hpp"

namespace weft::bench {

/// The best makespan that textbook simulated annealing finds in this time, on one core, from HEFT's plan. A
/// move gives a task another node or another place in the order, and the whole plan is laid out again.
double anneal_plainly(const plain::Problem& problem, Seconds time);

}  // namespace weft::bench
