#pragma once

#include "messages.pb.h"
#include "records.pb.h"
#include "weft/coordinator/fleet.hpp"
#include "weft/engine/engine.hpp"

// The model's values as messages to agents and records for the journal.
namespace weft {

wire::ToAgent start_message(const Workflow& workflow, Attempt attempt);
Outcome outcome_of(const wire::TaskEnded& report);

journal::Record plan_record(const Costs& costs, const Plan& plan, const Fleet& fleet, Seconds startup);
journal::Record start_record(const StartAttempt& start);
journal::Record end_record(const wire::TaskEnded& report, Outcome outcome);
journal::Record settlement_record(const SettleTask& settlement);

}  // namespace weft
