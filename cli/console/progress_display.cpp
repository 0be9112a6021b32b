#include "cli/console/progress_display.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/os/host.hpp"
#include "cli/console/console.hpp"
#include "report/text/progress.hpp"

namespace weft::cli {
namespace {

std::size_t terminal_columns() {
  constexpr std::size_t kUsualColumns = 80;
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualColumns;
}

}  // namespace

ProgressDisplay::ProgressDisplay()
    : on_terminal_(isatty(STDERR_FILENO) != 0 && os::variable("TERM") != "dumb") {}

ProgressDisplay::~ProgressDisplay() {
  if (on_terminal_) print_progress("", true);
}

bool ProgressDisplay::deserves_line(const RunStatus& status, Attempt ended) const {
  // A log shows that the run is alive, however many tasks it has.
  constexpr Seconds kBetweenLines{10};
  const TaskState state = status.tasks[ended.task].state;
  const Outcome outcome = status.tasks[ended.task].attempts.at(ended.number - 1).outcome;
  if (state != TaskState::succeeded && outcome != Outcome::declined && outcome != Outcome::again)
    return state != TaskState::cancelled;
  if (status.tasks.is_placeholder(ended.task)) return false;
  return !on_terminal_ && status.elapsed - last_line_ >= kBetweenLines;
}

/// Incidents from before this display began are left to the summary.
void ProgressDisplay::tell_incidents(const RunStatus& status) {
  const std::size_t count = status.incidents.size();
  for (std::size_t next = std::exchange(incidents_told_, count).value_or(count); next < count; ++next) {
    const Incident& incident = status.incidents[next];
    print_progress(fmt::format("{:>7}  {}\n", to_text(incident.time), incident.what), on_terminal_);
  }
}

void ProgressDisplay::tell(const std::string& notice) const {
  if (on_terminal_) print_progress("", true);
  say(notice);
}

void ProgressDisplay::update(const RunStatus& status, Seconds now, std::optional<Attempt> ended) {
  tell_incidents(status);
  if (ended && deserves_line(status, *ended)) {
    last_line_ = status.elapsed;
    const std::string line = report::attempt_line(status, ended->task, ended->number);
    print_progress(on_terminal_ ? line + "\n"
                                : fmt::format("{:>7}  {} [{}]\n", to_text(now), line,
                                              report::progress_words(status, now)),
                   on_terminal_);
  }
  if (on_terminal_ && !ended) print_progress(report::progress_bar(status, now, terminal_columns()), true);
}

}  // namespace weft::cli
