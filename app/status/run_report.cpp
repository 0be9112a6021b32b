#include "app/status/run_report.hpp"

#include "app/status/run_lookup.hpp"
#include "app/status/run_results.hpp"
#include "planner/analysis/planned_run.hpp"
#include "report/data/exports.hpp"
#include "report/html/page.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::app {
namespace {

std::string page_of(const RunFolder& run, const RunStatus& status) {
  const bool has_platform = os::exists_after_refresh(run.platform());
  return report::run_page(
      status, advise(status, has_platform ? std::optional(read_platform(run.platform())) : std::nullopt));
}

Workflow workflow_for_export(const RunFolder& run, const RunStatus& status, Observer& observer) try {
  return workflow_of(run, status);
} catch (const InputError& mistake) {
  observer.on_warning(std::string("it will list no files, as the workflow cannot be read here: ") +
                      mistake.what());
  return {};
}

}  // namespace

std::string report_of_run(const RunFolder& run, ReportFormat format, Observer& observer) {
  const RunStatus status = current_status(run);
  if (format == ReportFormat::html) return page_of(run, status);
  if (format == ReportFormat::wfformat)
    return report::run_wfformat(status, workflow_for_export(run, status, observer));
  return format == ReportFormat::csv ? report::run_csv(status) : report::run_trace(status);
}

std::string report_of_plan(const PlanningProblem& problem, ReportFormat format) {
  const RunStatus status = status_of_plan(problem.costs(), problem.solve());
  if (format == ReportFormat::html)
    return report::run_page(status, advise(status, problem.target().platform));
  return format == ReportFormat::csv ? report::run_csv(status) : report::run_trace(status);
}

void leave_report(const RunFolder& run, const RunStatus& status, Observer& observer) try {
  os::replace_file(run.report(), page_of(run, status));
  observer.on_notice("its report is " + (os::Path(run.display_name()) / run.report().filename()).native());
} catch (const std::exception& failure) {
  observer.on_notice(std::string("it has no report: ") + failure.what());
}

}  // namespace weft::app
