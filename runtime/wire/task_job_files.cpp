#include "runtime/wire/task_job_files.hpp"

#include "weft/model/states.hpp"

namespace weft::wire {

std::optional<AttemptReport> parse_ended_file(const std::string& bytes) {
  AttemptReport report;
  // An empty file parses too, and its outcome would read as a success.
  if (!report.ParseFromString(bytes) || !report.ended().has_end()) return std::nullopt;
  if (!outcome_numbered(report.ended().outcome())) return std::nullopt;
  return report;
}

}  // namespace weft::wire
