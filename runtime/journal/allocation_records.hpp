// Writes and reads the records about the further jobs of an elastic run. Each job is known by its first node.
#pragma once

#include <string>
#include <vector>

#include "runtime/journal/records.pb.h"
#include "weft/model/platform.hpp"
#include "weft/status/run_status.hpp"

namespace weft::journal {

Record allocation_asked_record(NodeId node, const std::string& job_id, const std::string& partition,
                               int nodes, const Resources& each);
/// `kind` is the node that stands for the hosts, and the pid is that of the first agent.
Record allocation_started_record(NodeId node, const std::vector<std::string>& hosts, const Node& kind,
                                 const Resources& each, int pid);
/// The cause is empty if the run has no more use for the job.
Record allocation_ended_record(NodeId node, const std::string& cause);
void apply_allocation_change(const AllocationChanged& change, RunStatus& status);

}  // namespace weft::journal
