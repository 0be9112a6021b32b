#pragma once

#include "planner/analysis/advice.hpp"
#include "planner/analysis/explanation.hpp"

namespace weft::report {

struct CauseNames {
  /// The cause's key in JSON.
  std::string_view key;
  std::string_view label;
};
const CauseNames& names_of(std::size_t cause);

/// For example "+1.5s".
std::string signed_time(Seconds time);
/// Says in one or two sentences why the run differed from its prediction.
std::string why_text(const RunStatus& status, const Explanation& explanation);
/// A table of the parts that are not zero and their sum, followed by `why_text` and a blank line.
std::string explanation_table(const RunStatus& status, const Explanation& explanation);
/// One sentence for each piece of advice.
std::vector<std::string> advice_texts(const Advice& advice);

}  // namespace weft::report
