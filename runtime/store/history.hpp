#pragma once

#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "planner/learning/past_run.hpp"

namespace weft {

/// What the runs of workflows with one name have measured. Each run is a file that appears whole and is never
/// changed, so any number of hosts can share it without locks.
class History {
 public:
  /// `folder` is the workflow's.
  History(const std::string& workflow_name, const os::Path& folder);

  /// Newest first: those from the same folder if there are any. A damaged file counts as absent.
  std::vector<PastRun> recent_runs() const;
  /// Also forgets the oldest runs, and the workflows longest unused.
  void add(const PastRun& run) const;

 private:
  os::Path folder_;
  std::string origin_;
};

}  // namespace weft
