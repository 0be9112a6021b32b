#pragma once

#include <functional>

#include "app/observer.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft::app {

struct LogQuery {
  /// This names a task, or a sweep or sub-workflow for all its members.
  std::string task;
  /// Attempts count from 1. If this is empty, the last one is meant.
  std::optional<std::size_t> attempt;
  bool only_failed = false;
};

struct LogReceiver {
  /// This gets the name of each task, before that task's output.
  std::function<void(const std::string&)> on_task;
  /// This gets the output in parts, as it may be large.
  std::function<void(std::string_view)> on_output;
};

/// Reads what tasks printed. For a task that was up to date or left out in this run, it reads the run that
/// last ran it.
void read_task_logs(const RunFolder& named, const LogQuery& query, const LogReceiver& receiver,
                    Observer& observer);

/// Reads what the tasks print, in all their attempts, until they or the run have ended.
void follow_task_logs(const RunFolder& run, const std::string& name, const LogReceiver& receiver);

/// Whether --target or --only left the task out of the run.
bool was_left_out(const TaskStatus& task);

/// A run does not know the members of a sweep or sub-workflow that it left out. This gives the runs of the
/// same workflow that may, newest first.
std::vector<RunFolder> runs_with_more_tasks(const RunFolder& run, const RunStatus& status);

/// If the task was up to date or left out in this run, this gives the newest run of the same workflow in
/// which it ran.
RunFolder run_with_log(const RunFolder& run, const RunStatus& status, const std::string& name,
                       Observer& observer);

}  // namespace weft::app
