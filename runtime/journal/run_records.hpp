#pragma once

#include "runtime/journal/records.pb.h"
#include "weft/status/run_status.hpp"

// Writes and reads the records by which a run begins, passes from one coordinator to the next, and ends. The
// time under one coordinator is called an epoch.
namespace weft::journal {

/// Only a run that was submitted as a job has a prediction this early.
Record created_record(const std::string& name, const std::string& workflow_file,
                      std::optional<Seconds> predicted_makespan);
/// Marks a Created record as that of a user who starts or resumes the run. Without this, the run just goes
/// on.
Record with_round(Record created, std::uint64_t round);
void apply_creation(const Created& created, RunStatus& status);

/// Records that this process is now the run's coordinator.
Record opened_record(const std::string& job_id, bool takes_agents_over = false);
void apply_opened(const Opened& opened, RunStatus& status);

Record ended_record(const RunStatus& status, RunState state, const std::string& reason);
void apply_ending(const Ended& ended, RunStatus& status);

}  // namespace weft::journal
