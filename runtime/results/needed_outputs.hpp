#pragma once

#include "runtime/results/decisions.hpp"

namespace weft {

/// Marks as few up-to-date tasks as possible to make their lost outputs again, so that every task that runs
/// finds its inputs.
void remake_needed_outputs(TaskResults& results, const RerunAssumptions& assumptions,
                           const Findings& findings, Decisions& decisions);
/// Whether the child may get other content if the parent runs again for a lost output.
bool may_remake_differently(const TaskResults& results, const Edge& edge);
/// Gives the reason to show for a task that runs only if `cause` produces something new.
std::string waiting_reason(const Workflow& workflow, TaskId cause);

}  // namespace weft
