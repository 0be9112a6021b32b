#pragma once

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"

// Each algorithm has a source file of its own. docs/planning.md defines them, and catalogue.cpp lists their
// names.
namespace weft {

struct LookaheadOptions {
  /// Judge a node by the children's finishes weighted by rank, not by the latest.
  bool weighted = false;
  /// Try the two best ready tasks in both orders.
  bool reorders = false;
};

Schedule schedule_heft(const Costs& costs);
Schedule schedule_cpop(const Costs& costs);
Schedule schedule_lookahead(const Costs& costs, LookaheadOptions options);
Schedule schedule_peft(const Costs& costs);
Schedule schedule_ipeft(const Costs& costs);
Schedule schedule_ceft(const Costs& costs);
Schedule schedule_peftc(const Costs& costs);
Schedule schedule_copeft(const Costs& costs);
Schedule schedule_fifo(const Costs& costs);

}  // namespace weft
