#include "report/text/run_list.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/chrono.h>

#include "report/data/json_text.hpp"
#include "report/text/table.hpp"

namespace weft::report {
namespace {

std::optional<bool> is_in_range(const ListedRun& run) {
  if (!run.error() || !run.range || !run.makespan) return std::nullopt;
  return *run.makespan >= run.range->low && *run.makespan <= run.range->high;
}

/// Draws one mark for each 10 % of error, to the left if the run was early and to the right if it was late.
std::string error_bar(double error) {
  constexpr long kReach = 10;
  const auto length =
      static_cast<std::size_t>(std::min(std::lround(std::min(std::abs(error), 1.0) * kReach), kReach));
  return error < 0 ? fmt::format("{:>{}}|", std::string(length, '<'), kReach)
                   : fmt::format("{:>{}}|{}", "", kReach, std::string(length, '>'));
}

double median_percent(std::span<const double> errors) {
  std::vector<double> sizes(errors.begin(), errors.end());
  std::ranges::sort(sizes);
  return 50 * (sizes[sizes.size() / 2] + sizes[(sizes.size() - 1) / 2]);
}

std::string trend_of(const std::vector<ListedRun>& runs) {
  std::vector<double> errors;
  for (const ListedRun& run : runs) {
    if (const auto error = run.error()) errors.push_back(std::abs(*error));
  }
  if (errors.empty()) return {};
  std::string text = fmt::format("\n{} succeeded, {} within the likely range. Median error {:.1f}%",
                                 counted(errors.size(), "run"), std::ranges::count(runs, true, is_in_range),
                                 median_percent(errors));
  const std::size_t half = errors.size() / 2;
  const bool is_one_workflow =
      std::ranges::count(runs, runs.front().workflow_file, &ListedRun::workflow_file) == std::ssize(runs);
  if (half > 0 && is_one_workflow)
    text += fmt::format(": {:.1f}% in the older half and {:.1f}% in the newer",
                        median_percent(std::span(errors).first(half)),
                        median_percent(std::span(errors).last(half)));
  return text + ".\n";
}

}  // namespace

ListedRun ListedRun::of(const RunStatus& status, std::string folder) {
  return {status.name,
          std::move(folder),
          status.job_id,
          status.state,
          status.started,
          status.task_count(),
          status.predicted_makespan,
          status.predicted_range,
          status.makespan,
          status.workflow_file};
}

std::optional<double> ListedRun::error() const {
  if (state != RunState::succeeded || !makespan || !predicted || predicted->count() <= 0) return std::nullopt;
  return (*makespan / *predicted) - 1;
}

std::string run_list_text(const std::vector<ListedRun>& runs) {
  const auto time_or_dash = [](const std::optional<Seconds>& time) { return time ? to_text(*time) : "-"; };
  std::vector<Row> rows{
      {"STARTED", "WORKFLOW", "STATE", "TASKS", "PREDICTED", "ACTUAL", "ERROR", "     EARLY|LATE", "RUN"}};
  for (const ListedRun& run : runs) {
    const std::optional<double> error = run.error();
    rows.push_back(
        {run.started
             ? fmt::format("{:%F %H:%M}", fmt::localtime(std::chrono::system_clock::to_time_t(*run.started)))
             : "-",
         printable(run.name), std::string(to_text(run.state)), std::to_string(run.tasks),
         time_or_dash(run.predicted), time_or_dash(run.makespan),
         error ? fmt::format("{:+.1f}%", 100 * *error) : "-", error ? error_bar(*error) : "",
         printable(run.folder)});
  }
  return table(rows) + trend_of(runs);
}

std::string run_list_json(const std::vector<ListedRun>& runs) {
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  const auto seconds = [](const std::optional<Seconds>& time) { return time ? Json(time->count()) : Json(); };
  Json list = Json::array();
  for (const ListedRun& run : runs) {
    list.push_back(
        {{"name", run.name},
         {"run_dir", run.folder},
         {"job_id", run.job_id.empty() ? Json() : Json(run.job_id)},
         {"state", to_text(run.state)},
         {"started", run.started ? Json(Seconds(run.started->time_since_epoch()).count()) : Json()},
         {"tasks", run.tasks},
         {"predicted_makespan", seconds(run.predicted)},
         {"makespan", seconds(run.makespan)},
         {"error", or_null(run.error())},
         {"in_range", or_null(is_in_range(run))}});
  }
  return dump({{"runs", std::move(list)}}) + "\n";
}

}  // namespace weft::report
