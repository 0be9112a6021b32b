#pragma once

#include "app/doctor/finding.hpp"
#include "app/observer.hpp"
#include "base/os/process.hpp"

namespace weft::app {

struct NodeDiagnosis {
  /// `weft doctor` printed this on the nodes.
  std::string printed;
  bool has_printed_fault = false;
  /// These follow what was printed.
  std::vector<Finding> findings;
};

/// Checks the disks and ports of the allocation around this process. Outside one, it asks salloc for nodes.
NodeDiagnosis diagnose_nodes(const os::Path& weft_program, const os::Arguments& salloc_flags,
                             Observer& observer);

/// Checks the disks of this one node. `tmp_fs` is Slurm's TmpFS, and all nodes should see `shared_folder`.
std::vector<Finding> diagnose_this_node(const std::string& tmp_fs, const std::string& shared_folder);

}  // namespace weft::app
