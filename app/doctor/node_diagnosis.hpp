#pragma once

#include "app/doctor/trial_job.hpp"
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

/// Checks the nodes of the allocation around this process, and the network between them. Outside one, it asks
/// salloc for the job.
NodeDiagnosis diagnose_nodes(const os::Path& weft_program, const TrialJob& job, Observer& observer);

}  // namespace weft::app
