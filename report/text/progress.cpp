#include "report/text/progress.hpp"

#include <algorithm>

#include <fmt/chrono.h>

#include "report/text/table.hpp"

namespace weft::report {
namespace {

std::string finish_estimate(const RunStatus& status, Seconds now) {
  if (status.is_only_waiting()) return ", waiting in the queue";
  if (!status.forecast || !status.started || status.ended_count() == status.task_count()) return {};
  const auto left = std::chrono::ceil<std::chrono::seconds>(std::max(*status.forecast - now, Seconds{1}));
  const std::time_t finish = std::chrono::system_clock::to_time_t(
      *status.started + std::chrono::round<std::chrono::seconds>(now) + left);
  const std::tm local = fmt::localtime(finish);
  return fmt::format(
      ", about {} left ({})", to_text(left),
      left < std::chrono::hours(12) ? fmt::format("{:%H:%M:%S}", local) : fmt::format("{:%F %H:%M}", local));
}

}  // namespace

std::string progress_words(const RunStatus& status, Seconds now) {
  const std::size_t failed = status.count(TaskState::failed);
  return fmt::format("{:.0f}%, {}/{} tasks{}{}", status.progress() * 100, status.ended_count(),
                     status.task_count(), failed > 0 ? fmt::format(", {} failed", failed) : "",
                     finish_estimate(status, now));
}

std::string progress_bar(const RunStatus& status, Seconds now, std::size_t columns) {
  const std::size_t width = std::min<std::size_t>(columns / 4, 40);
  const auto filled = static_cast<std::size_t>(status.progress() * static_cast<double>(width));
  const std::string line = fmt::format("[{}{}] {}", std::string(filled, '#'),
                                       std::string(width - filled, '.'), progress_words(status, now));
  // A line that wraps cannot be redrawn.
  return line.substr(0, columns - 1);
}

std::string attempt_line(const RunStatus& status, TaskId task, int attempt) {
  const TaskStatus& ended = status.tasks[task];
  const AttemptStatus& last = ended.attempts.at(attempt - 1);
  const std::string where = fmt::format("on {} after {}", status.nodes[last.node].name,
                                        to_text(last.end.value_or(last.start) - last.start));
  if (last.outcome == Outcome::again)
    return fmt::format("{} ended turn {} {}", ended.name, last.iteration, where);
  if (last.outcome == Outcome::declined)
    return fmt::format("{} was skipped: {}", ended.name, printable(last.cause));
  if (last.succeeded()) return fmt::format("{} succeeded {}", ended.name, where);
  if (ended.state == TaskState::cancelled) return fmt::format("{} cancelled {}", ended.name, where);
  if (ended.state != TaskState::failed && !is_failure(last.outcome) && !is_normal_end(last.outcome))
    return fmt::format("{} was interrupted {}: {}", ended.name, where, printable(last.cause));
  return fmt::format("{} failed {}: {}{}", ended.name, where, printable(last.cause),
                     ended.state == TaskState::failed ? "" : "; retrying");
}

}  // namespace weft::report
