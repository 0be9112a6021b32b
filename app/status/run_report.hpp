#pragma once

#include "app/observer.hpp"
#include "app/planning/planning_problem.hpp"
#include "runtime/store/run_folder.hpp"

namespace weft::app {

enum class ReportFormat : std::uint8_t { html, csv, perfetto, wfformat };

std::string report_of_run(const RunFolder& run, ReportFormat format, Observer& observer);

/// Plans the workflow, and shows the plan as if it were a run. The format must not be WfFormat.
std::string report_of_plan(const PlanningProblem& problem, ReportFormat format);

/// Writes the page into the run's folder. A failure is only a notice, as it must not fail the run.
void leave_report(const RunFolder& run, const RunStatus& status, Observer& observer);

}  // namespace weft::app
