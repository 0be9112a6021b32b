#pragma once

#include <map>
#include <set>

#include "slurm/commands/node_records.hpp"
#include "slurm/commands/partition.hpp"
#include "slurm/sizing/request.hpp"

namespace weft::slurm {

/// The nodes of one partition that a request could be given.
struct Candidates {
  /// Throws an InputError that says why there are none.
  Candidates(const std::vector<NodeRecord>& records, Partition in_partition, const Request& request);

  Partition partition;
  /// Each node has the most that the job could get of it.
  Platform platform;
  /// This names every node of the partition, including those that the job cannot have.
  std::vector<std::string> members;
  /// This holds what is free on each node that runs other jobs or is not up.
  std::map<std::string, Resources> busy;
  /// The job may take nodes whole, however unequal they are. Else it gets the same of each.
  bool takes_whole = true;
};

}  // namespace weft::slurm
