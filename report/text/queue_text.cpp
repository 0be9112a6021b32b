#include "report/text/queue_text.hpp"

#include <fmt/chrono.h>

#include "report/text/table.hpp"
#include "weft/model/costs.hpp"

namespace weft::report {
namespace {

std::string line_for(const std::string& jobs, const QueueWait& wait) {
  std::string start = "Slurm has no expected start yet";
  if (wait.expected_start)
    start = fmt::format("expected to start at {:%F %H:%M}",
                        fmt::localtime(static_cast<std::time_t>(wait.expected_start->count())));
  return fmt::format("{}: {} ({}); {}", jobs, wait.explanation, printable(wait.reason), start);
}

}  // namespace

std::vector<std::string> waiting_lines(const RunStatus& status) {
  if (const QueueWait* const own = status.wait_of(status.job_id))
    return {line_for("job " + status.job_id, *own)};
  struct Group {
    const TaskStatus* soonest = nullptr;
    const QueueWait* wait = nullptr;
    std::size_t count = 0;
  };
  std::map<std::string, Group> by_reason;
  for (const TaskStatus& task : status.tasks) {
    const QueueWait* const wait =
        task.waits_for_its_job() ? status.wait_of(task.attempts.back().job_id) : nullptr;
    if (wait == nullptr) continue;
    Group& group = by_reason[wait->reason];
    if (group.count == 0 ||
        wait->expected_start.value_or(kNever) < group.wait->expected_start.value_or(kNever))
      group = {&task, wait, group.count};
    ++group.count;
  }
  std::vector<std::string> lines;
  lines.reserve(by_reason.size());
  for (const auto& [reason, group] : by_reason) {
    lines.push_back(
        line_for(fmt::format("job {} of {}{}", group.soonest->attempts.back().job_id, group.soonest->name,
                             group.count > 1 ? fmt::format(" and {} more", group.count - 1) : ""),
                 *group.wait));
  }
  return lines;
}

}  // namespace weft::report
