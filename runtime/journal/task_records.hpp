#pragma once

#include "runtime/journal/records.pb.h"
#include "weft/engine/commands.hpp"
#include "weft/status/run_status.hpp"

// Writes and reads the records that change a task's state outside an attempt.
namespace weft::journal {

Record check_record(TaskId task, bool is_up_to_date, const std::string& reason);
void apply_check(const TaskChecked& checked, RunStatus& status);

Record finish_record(const FinishTask& finished);
void apply_finish(const TaskFinished& finished, RunStatus& status);

Record reopening_record(TaskId task, const std::string& lost_path);
/// Takes back the end of a task that is retried, or that such a task had blocked.
Record retry_record(TaskId task, bool is_asked_for);
void apply_reopening(const TaskReopened& reopened, RunStatus& status);

}  // namespace weft::journal
