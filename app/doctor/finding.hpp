#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <functional>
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

/// Makes a fault of whatever the check throws, so that the other checks still count.
inline Finding guarded(const std::string& subject, const std::function<Finding()>& check) try {
  return check();
} catch (const std::exception& failure) {
  return {Finding::fault, subject, std::string("not checked: ") + failure.what(),
          "see to that, and run weft doctor again"};
}

inline bool has_fault(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, Finding::fault, &Finding::level) > 0;
}

}  // namespace weft::app
