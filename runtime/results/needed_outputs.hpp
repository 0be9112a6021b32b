#pragma once

#include "runtime/results/decisions.hpp"

namespace weft {

/// Of the tasks that stand, has the fewest make their lost outputs again, so that each task that runs finds
/// its inputs.
void remake_needed_outputs(TaskResults& results, const RerunAssumptions& assumptions,
                           const Findings& findings, Decisions& decisions);
/// Whether the child may get other content if the parent runs again for a lost output.
bool may_remake_differently(const TaskResults& results, const Edge& edge);
/// Of a task that runs only if `cause` gives something new.
std::string waiting_reason(const Workflow& workflow, TaskId cause);

}  // namespace weft
