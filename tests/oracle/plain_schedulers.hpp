#pragma once

#include "tests/oracle/plain_problem.hpp"

// HEFT and PEFT as their papers give them, with none of the planner's code: the tests' oracle and the
// benchmarks' baseline.
namespace weft::plain {

PartialSchedule heft(const Problem& problem);
PartialSchedule peft(const Problem& problem);

}  // namespace weft::plain
