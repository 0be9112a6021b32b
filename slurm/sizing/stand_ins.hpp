#pragma once

#include "slurm/commands/node_records.hpp"
#include "slurm/commands/partition.hpp"
#include "slurm/sizing/request.hpp"
#include "weft/model/workflow.hpp"

// A site may keep its nodes private. weft then plans on nodes that stand in for them, and Slurm says whether
// it has such nodes.
namespace weft::slurm {

/// Gives idle nodes of the partition's mean size, or as large as a task or the user's flags need.
std::vector<NodeRecord> stand_in_records(const Partition& partition, const Workflow& workflow,
                                         const Request& request);

/// Gives the --constraint that only nodes meet on which every task may run. It is empty if any node will do.
std::string constraint_for_all_tasks(const Workflow& workflow);

}  // namespace weft::slurm
