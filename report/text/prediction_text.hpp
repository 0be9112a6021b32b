// Text that plans, runs and simulations have in common.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "weft/model/schedule.hpp"

namespace weft::report {

/// For example "likely 58s to 1m05s, from 2 earlier runs".
std::string range_text(const std::optional<MakespanRange>& range, const std::string& basis);
/// For example "1m02s (+3.3%)".
std::string time_with_error(Seconds actual, Seconds predicted);
/// A table and a blank line, or nothing if there are no replans. Unless `all` is set, the middle of a long
/// table is left out.
std::string replan_table(std::span<const Replan> every, bool all);

/// Makes one of the replans whose reasons differ only in their figures. It is the last of them, with the
/// moves of all.
std::vector<Replan> fold_replans(std::span<const Replan> replans);

}  // namespace weft::report
