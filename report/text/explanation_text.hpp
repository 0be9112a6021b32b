#pragma once

#include "planner/analysis/advice.hpp"
#include "planner/analysis/explanation.hpp"

namespace weft::report {

struct CauseNames {
  /// In JSON.
  std::string_view key;
  std::string_view label;
};
const CauseNames& names_of(std::size_t cause);

/// "+1.5s"
std::string signed_time(Seconds time);
/// One or two sentences.
std::string why_text(const RunStatus& status, const Explanation& explanation);
/// The parts that are not zero, their sum, the sentences and a blank line.
std::string explanation_table(const RunStatus& status, const Explanation& explanation);
/// A sentence each.
std::vector<std::string> advice_texts(const Advice& advice);

}  // namespace weft::report
