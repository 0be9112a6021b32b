#pragma once

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

// One file each. docs/planning.md defines them; planner.cpp has the table of their names.
namespace weft {

Schedule schedule_heft(const Costs& costs);
Schedule schedule_peft(const Costs& costs);
Schedule schedule_ceft(const Costs& costs);
Schedule schedule_peftc(const Costs& costs);
Schedule schedule_copeft(const Costs& costs);
Schedule schedule_fifo(const Costs& costs);

}  // namespace weft
