#pragma once

#include "runtime/journal/records.pb.h"
#include "weft/engine/commands.hpp"
#include "weft/status/run_status.hpp"

// Writes and reads the records that follow an attempt from its start to its end.
namespace weft::journal {

/// The cause of an attempt that was open when its coordinator died.
inline constexpr std::string_view kCoordinatorLost = "its coordinator was lost";

Record start_record(const StartAttempt& start, bool is_job);
void apply_start(const AttemptStarted& start, RunStatus& status);

/// The node is empty until the job has begun. An incident is something for the user to know.
Record job_record(TaskId task, const std::string& job_id, const std::string& node,
                  const std::string& incident);
void apply_job_change(const JobChanged& change, RunStatus& status);

Record incident_record(std::string text);

Record end_record(AttemptEnded ended);
void apply_end(const AttemptEnded& ended, RunStatus& status);

/// The node handed the task's last attempt back without starting it.
Record return_record(TaskId task);
void apply_return(std::uint32_t task_number, RunStatus& status);

}  // namespace weft::journal
