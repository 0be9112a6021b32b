#pragma once

#include "runtime/journal/records.pb.h"
#include "weft/status/run_status.hpp"

// Writes and reads the records that make or change the plan. Planned and Grown need the whole workflow to be
// written, so the coordinator builds those two.
namespace weft::journal {

/// Carries over what is known of the earlier tasks and nodes that have the same names.
void apply_plan(const Planned& plan, RunStatus& status);
void apply_growth(const Grown& grown, RunStatus& status);

/// The workflow cannot be expanded by what the task's last attempt read, which gets this outcome instead.
Record refusal_record(TaskId task, Outcome outcome, const std::string& cause);
void apply_refusal(const ExpansionInputRefused& refused, RunStatus& status);

Record replan_record(const Replan& replan);
void apply_replan(const Replanned& replanned, RunStatus& status);

Record forecast_record(Seconds makespan);
void apply_forecast(double makespan, RunStatus& status);

}  // namespace weft::journal
