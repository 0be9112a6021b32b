#pragma once

#include "messages.pb.h"
#include "records.pb.h"
#include "weft/coordinator/fleet.hpp"
#include "weft/engine/engine.hpp"

// The model's values as messages to agents and records for the journal.
namespace weft {

wire::StartTask start_order(const Workflow& workflow, const StartAttempt& command);
wire::Fetch fetch_order(const Workflow& workflow, const StartTransfer& command, const Fleet& fleet);
Outcome outcome_of(const wire::TaskEnded& report);

journal::Record plan_record(const Costs& costs, const Plan& plan, const Fleet& fleet, Seconds startup);
journal::Record start_record(const StartAttempt& start);
journal::Record end_record(const wire::TaskEnded& report, Outcome outcome, const Node& node);
journal::Record settlement_record(const SettleTask& settlement);
journal::Record replan_record(const Replan& replan);
journal::Record transfer_record(const Workflow& workflow, const wire::FetchEnded& report, NodeId to);

}  // namespace weft
