// The words that plans, runs and simulations share.
#pragma once

#include <span>
#include <string>

#include "weft/model/schedule.hpp"

namespace weft::report {

/// "likely 58s to 1m05s, from 2 earlier runs"
std::string range_text(const std::optional<MakespanRange>& range, const std::string& basis);
/// "1m02s (+3.3%)"
std::string against(Seconds actual, Seconds predicted);
/// A table and a blank line, or nothing. Unless `all`, a long one loses its middle.
std::string replan_table(std::span<const Replan> replans, bool all);

}  // namespace weft::report
