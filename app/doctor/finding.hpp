#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace weft::app {

/// The result of one check of `weft doctor`.
struct Finding {
  enum Level : std::uint8_t { ok, note, fault };

  Level level = ok;
  std::string subject;
  std::string what;
  /// This says how to mend it, if anything is wrong.
  std::string mend;
};

inline bool has_fault(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, Finding::fault, &Finding::level) > 0;
}

}  // namespace weft::app
