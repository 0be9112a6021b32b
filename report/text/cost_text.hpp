#pragma once

#include "report/text/table.hpp"
#include "weft/model/costs.hpp"
#include "weft/status/run_status.hpp"

namespace weft::report {

/// The nodes that a plan uses, or with clouds, how many tasks each has.
std::string machines_text(const Costs& costs, const Plan& plan);
/// "cost 1.20, reliability 0.98", without a reliability of 1.
std::string price_text(const Score& score);
/// That no plan meets the terms, and what the nearest is like; or that a saved one does not.
std::string refusal_text(const Objectives& objectives, const Score& nearest, std::string_view machines,
                         bool is_saved = false);
/// Empty unless the deadline lies within the likely range.
std::string tight_deadline_text(const Objectives& objectives, Seconds wait,
                                const std::optional<MakespanRange>& range);
/// One for each of a run's limits: its name, and how the run stands to it.
std::vector<Row> objective_rows(const RunStatus& status);
/// Its cost against the prediction, and then those.
std::vector<Row> cost_rows(const RunStatus& status);

}  // namespace weft::report
