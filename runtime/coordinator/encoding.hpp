#pragma once

#include "messages.pb.h"
#include "records.pb.h"
#include "weft/coordinator/agents.hpp"
#include "weft/engine/engine.hpp"
#include "weft/engine/replanning.hpp"
#include "weft/growth/unfolding.hpp"
#include "weft/resume/verdicts.hpp"

// The model's values as messages to agents and records for the journal.
namespace weft {

wire::Fetch fetch_order(const Workflow& workflow, const StartTransfer& command, const Agents& agents);
Outcome outcome_of(const wire::TaskEnded& report);

/// Unless all tasks stand, it needs `add_plan`.
journal::Record verdicts_record(const Unfolding& unfolding, const std::map<TaskId, Reading>& readings);
/// The costs and the plan are those of the tasks that do not stand.
void add_plan(journal::Record& record, const Costs& costs, const Plan& plan, const Agents& agents,
              Seconds startup);
journal::Record node_record(NodeId node, NodeState state, const std::string& why, int pid);
journal::Record reopening_record(const Workflow& workflow, const ReopenTask& reopening);
journal::Record check_record(TaskId task, bool is_up_to_date, const std::string& reason);
journal::Record start_record(const StartAttempt& start, bool is_job);
journal::Record job_record(const wire::JobNews& news);
journal::Record end_record(const wire::TaskEnded& report, Outcome outcome, const Node& node);
journal::Record settlement_record(const SettleTask& settlement);
journal::Record replan_record(const Replan& replan);
journal::Record transfer_record(const Workflow& workflow, const wire::FetchEnded& report, NodeId to);

/// From a task's number in the whole workflow to that in what is left.
using NumberOf = std::function<TaskId(TaskId)>;
journal::Record growth_record(const Unfolding& unfolding, const Unfolding::Growth& growth,
                              const Revision& revision, const NumberOf& number_of);
journal::Record refusal_record(TaskId task, const Splicing::Refusal& refusal);

}  // namespace weft
