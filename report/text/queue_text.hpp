#pragma once

#include <string>
#include <vector>

#include "weft/status/run_status.hpp"

namespace weft::report {

/// Says why the run's jobs wait in the queue, and when they may start. Tasks' jobs that wait for the same
/// reason share a line. No line ends in a newline.
std::vector<std::string> waiting_lines(const RunStatus& status);

/// Gives the job's nodes as a host list. It is empty until the job has started.
std::string hosts_of(const AllocationStatus& job, const RunStatus& status);

/// Gives each node's name. In an elastic run it adds the node's jobs, as a host may be there for the run's
/// own job and for further ones.
PerNode<std::string> node_labels(const RunStatus& status);

}  // namespace weft::report
