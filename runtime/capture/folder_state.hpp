#pragma once

#include <map>
#include <set>

#include "runtime/capture/capture.pb.h"
#include "weft/base/units.hpp"

namespace weft::capture {

/// A file server's clock may differ from this host's by so many seconds, and may count only whole ones.
inline constexpr double kClockSlack = 2;

/// Gives nothing for a missing file. It does not follow a link.
std::optional<SeenFile> see_file(const std::string& path);
bool is_unchanged(const SeenFile& before, const SeenFile& now);

/// Where a pipeline's files are looked for. All paths are absolute, and lead through no link.
struct Scope {
  /// Whether a path that a job names, or that a link leads to, is worth a look. The system's files are not,
  /// and nor is all of a folder such as /tmp or the user's home.
  bool may_add(const std::string& path) const;

  std::string workflow_folder;
  /// These are weft's own files and folders.
  std::set<std::string> skipped;
};

/// The files in some folders at one time.
class FolderState {
 public:
  using Files = std::map<std::string, SeenFile>;

  /// Looks at the roots, at all below them, and at what links there lead to.
  FolderState(const Scope& scope, const std::set<std::string>& roots, Seconds longest);

  /// It is false if time ran out, or if there were too many files to keep.
  bool is_whole() const { return is_whole_; }
  const Files& files() const { return files_; }
  const SeenFile* find(const std::string& path) const;
  /// Whether each file that was last written in that time is certain to be still there, and no shorter.
  bool are_intact(double from, double until) const;

 private:
  Files files_;
  /// It has the paths and sizes of those that are no folders.
  std::multimap<double, std::pair<std::string, std::int64_t>> by_time_;
  bool is_whole_ = false;
};

}  // namespace weft::capture
