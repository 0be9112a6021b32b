#include "app/status/run_report.hpp"

#include "cli/console/console.hpp"
#include "report/html/page.hpp"
#include "weft/formats/formats.hpp"

namespace weft::cli {

std::string page_of(const RunFolder& run, const RunStatus& status) {
  const bool has_platform = std::filesystem::exists(run.platform());
  return report::run_page(
      status, advise(status, has_platform ? std::optional(read_platform(run.platform())) : std::nullopt));
}

void leave_report(const RunFolder& run, const RunStatus& status) try {
  os::replace_file(run.report(), page_of(run, status));
  say("its report is " + (os::Path(run.display_name()) / run.report().filename()).native());
} catch (const std::exception& failure) {
  say(std::string("it has no report: ") + failure.what());
}

}  // namespace weft::cli
