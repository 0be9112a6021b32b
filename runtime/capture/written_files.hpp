#pragma once

#include <map>

#include "base/os/files.hpp"

namespace weft::capture {

/// The files in a folder that were written since some time. A script that starts again may first remove what
/// its jobs made, and those jobs must then run again.
class WrittenFiles {
 public:
  /// It looks for two seconds at most, and not into `skipped`. Times count seconds since 1970.
  WrittenFiles(const os::Path& folder, const std::vector<os::Path>& skipped, double since);

  /// Whether each file that was last written in that time is still there, and no shorter.
  bool are_intact(double from, double until) const;

 private:
  struct File {
    os::Path path;
    std::int64_t size = 0;
  };

  std::multimap<double, File> by_time_;
};

}  // namespace weft::capture
