#pragma once

#include <set>
#include <string>
#include <vector>

#include "slurm/commands/job_limits.hpp"
#include "weft/model/platform.hpp"

namespace weft::slurm {

/// One way to ask Slurm for a workflow's nodes.
struct AllocationOption {
  /// This is what the job would get.
  Platform platform;
  /// These flags ask for that much of each node. They leave out what the user's own flags cover.
  std::vector<std::string> size_flags;
  /// A pinned job names its nodes. Any other takes whichever nodes are not `unwanted`.
  bool is_pinned = true;
  std::vector<std::string> unwanted;
  Seconds makespan{0};
  JobSize size;
  /// The job excludes these whether it is pinned or not.
  std::set<std::string> avoided;
  /// This names the limit that kept the job smaller than its plan would like, if one did.
  std::string held_back_by;
};

}  // namespace weft::slurm
