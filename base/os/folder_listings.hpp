#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "base/os/stopwatch.hpp"

namespace weft::os {

/// Lists folders, and remembers the large ones for as long as they do not change. So a pattern for each of
/// many samples does not cost a listing each. Any thread may use it.
class FolderListings {
 public:
  /// The list is empty if the folder cannot be read.
  std::vector<std::string> names_in(const Path& folder, std::string_view prefix);

 private:
  /// A folder's inode, and the seconds and nanoseconds of its last change.
  using Version = std::array<std::int64_t, 3>;

  struct Listing {
    Version version{};
    Stopwatch since_first_seen;
    /// These are sorted. They are kept only once any further change must give the folder another version.
    std::vector<std::string> names;
  };

  std::mutex mutex_;
  std::map<std::string, Listing> large_;
};

}  // namespace weft::os
