#pragma once

#include <map>
#include <set>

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
  /// Gives the words by which a script might name the files that have changed since: their stems, and their
  /// folders' names.
  std::set<std::string> names_changed_after(double time) const;

 private:
  struct File {
    os::Path path;
    std::int64_t size = 0;
  };

  std::multimap<double, File> by_time_;
  os::Path folder_;
};

}  // namespace weft::capture
