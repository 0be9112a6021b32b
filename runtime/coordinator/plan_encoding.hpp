#pragma once

#include "planner/engine/replanning/replanning.hpp"
#include "planner/model/job_kinds.hpp"
#include "runtime/fleet/agents.hpp"
#include "runtime/growth/dynamic_workflow.hpp"
#include "runtime/journal/records.pb.h"
#include "runtime/resume/task_numbering.hpp"

namespace weft {

/// The journal's record of which tasks are to run, and why. Unless all are up to date, it needs `add_plan`.
journal::Record rerun_decisions_record(const DynamicWorkflow& dynamic_workflow,
                                       const std::map<TaskId, ExpansionInput>& expansion_inputs);
/// The costs and the plan are for the tasks that are to run.
void add_plan(journal::Record& record, const Costs& costs, const Plan& plan, const Agents& agents,
              Seconds startup);

/// The journal's record of the tasks that a growth has added, and where they are planned.
journal::Record growth_record(const DynamicWorkflow& dynamic_workflow, const DynamicWorkflow::Growth& growth,
                              const engine::ReplanResult& replanned, const TaskNumbering& numbering);

/// Marks the plan's nodes that only stand for those of further jobs.
void add_further_nodes(journal::Record& record, const JobKinds& kinds);

}  // namespace weft
