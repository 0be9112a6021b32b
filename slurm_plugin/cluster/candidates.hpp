#pragma once

#include <set>

#include "weft/cluster/node_records.hpp"
#include "weft/cluster/partition.hpp"
#include "weft/cluster/request.hpp"

namespace weft::slurm {

/// The nodes of one partition that a request could be given, and how to ask for them.
struct Candidates {
  /// Throws an InputError that says why there are none.
  Candidates(const std::vector<NodeRecord>& records, Partition in_partition, const Request& request);

  Partition partition;
  /// Each with what the job would get of it.
  Platform platform;
  /// The names of those that are not idle.
  std::set<std::string> busy;
  /// The sbatch flags that get the job those cores and that memory, where the user gave none.
  std::vector<std::string> size_flags;
};

}  // namespace weft::slurm
