#pragma once

#include "report/text/table.hpp"
#include "weft/model/costs.hpp"
#include "weft/status/run_status.hpp"

namespace weft::report {

/// Lists the platform's own nodes that a plan uses, and how many machines it rents in each cloud.
std::string machines_text(const Costs& costs, const Plan& plan);
/// For example "cost 1.20, reliability 0.98". A reliability of 1 is left out.
std::string price_text(const Score& score);
/// Says that no plan meets the objectives, and describes the nearest. With `is_saved`, it says that the saved
/// plan does not.
std::string refusal_text(const Objectives& objectives, const Score& nearest, std::string_view machines,
                         bool is_saved = false);
/// Empty unless the deadline lies within the likely range.
std::string tight_deadline_text(const Objectives& objectives, Seconds wait,
                                const std::optional<MakespanRange>& range);
/// One row for each of a run's objectives, with its name and whether the run meets it.
std::vector<Row> objective_rows(const RunStatus& status);
/// The actual and predicted cost, followed by `objective_rows`.
std::vector<Row> cost_rows(const RunStatus& status);

}  // namespace weft::report
