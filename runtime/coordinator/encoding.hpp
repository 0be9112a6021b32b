#pragma once

#include "planner/engine/engine.hpp"
#include "planner/engine/replanning/replanning.hpp"
#include "runtime/fleet/agents.hpp"
#include "runtime/growth/dynamic_workflow.hpp"
#include "runtime/journal/records.pb.h"
#include "runtime/resume/rerun_decision.hpp"
#include "runtime/wire/messages.pb.h"

// The model's values as messages to agents and records for the journal.
namespace weft {

wire::Fetch fetch_order(const Workflow& workflow, const StartTransfer& command, const Agents& agents);

/// Unless all tasks stand, it needs `add_plan`.
journal::Record rerun_decisions_record(const DynamicWorkflow& dynamic_workflow,
                                       const std::map<TaskId, ExpansionInput>& expansion_inputs);
/// The costs and the plan are those of the tasks that do not stand.
void add_plan(journal::Record& record, const Costs& costs, const Plan& plan, const Agents& agents,
              Seconds startup);

/// From a task's number in the whole workflow to that in what is left.
using NumberOf = std::function<TaskId(TaskId)>;
journal::Record growth_record(const DynamicWorkflow& dynamic_workflow, const DynamicWorkflow::Growth& growth,
                              const ReplanResult& replanned, const NumberOf& number_of);

}  // namespace weft
