#pragma once

#include <string>
#include <vector>

#include "weft/model/platform.hpp"

namespace weft::slurm {

/// Without --nodes, a job takes no more than this.
inline constexpr std::size_t kDefaultMaxNodes = 16;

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
};

}  // namespace weft::slurm
