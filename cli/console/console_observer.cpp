#include "cli/console/console_observer.hpp"

#include "cli/console/console.hpp"
#include "report/text/status_text.hpp"

namespace weft::cli {

void ConsoleObserver::on_notice(std::string_view text) { say(text); }

void ConsoleObserver::on_warning(std::string_view text) { say("warning: " + std::string(text)); }

void ConsoleObserver::on_progress(const RunStatus& status, Seconds now, std::optional<Attempt> ended) {
  (display_ ? *display_ : display_.emplace()).update(status, now, ended);
}

void ConsoleObserver::on_run_ended(const RunStatus& status, const std::string& run_name) {
  print_result(report::summary_text(status, run_name));
}

}  // namespace weft::cli
