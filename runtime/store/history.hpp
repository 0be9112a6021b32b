#pragma once

#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "planner/learning/past_run.hpp"

namespace weft {

/// Stores what earlier runs of a workflow have measured, under the workflow's name. Each run is a file that
/// appears whole and never changes, so any number of hosts can share the history without locks.
class History {
 public:
  /// `folder` is the workflow's folder.
  History(const std::string& workflow_name, const os::Path& folder);

  /// Gives the newest first, and only those from the same folder if there are any. The imported ones come
  /// last, from any folder. A damaged file is skipped.
  std::vector<PastRun> recent_runs() const;
  /// It also removes the oldest runs, and the workflows that have gone unused the longest.
  void add(const PastRun& run) const;

 private:
  os::Path folder_;
  /// Imports are kept apart, so that neither kind pushes the other out.
  os::Path imports_folder_;
  std::string origin_;
};

}  // namespace weft
