#pragma once

#include <string>

#include "weft/status/run_status.hpp"

namespace weft::report {

/// How much a summary says.
enum class Detail : std::uint8_t {
  /// It gives the outcome, and what went wrong.
  brief,
  /// It also explains the replans, the reruns, the nodes' loads and the prediction's error.
  explained,
  /// It does so without shortening any list.
  all,
};

/// Summarises a run. The predicted and actual makespan come last, where a reader of a terminal looks first.
std::string summary_text(const RunStatus& status, const std::string& run_folder,
                         Detail detail = Detail::brief, const std::string& sent_to = {});

/// Shows each task's prediction beside what happened. For a large run it lists only the running and failed
/// tasks, unless `all` is set.
std::string task_table(const RunStatus& status, bool all);

std::string resume_hint(const RunStatus& status, const std::string& run_folder);

}  // namespace weft::report
