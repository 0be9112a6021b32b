#pragma once

#include "weft/cluster/node_records.hpp"
#include "weft/cluster/request.hpp"
#include "weft/model/workflow.hpp"

namespace weft::slurm {

/// Without --nodes, a job takes no more than this.
inline constexpr std::size_t kDefaultMaxNodes = 16;

/// The nodes that a request could be given.
struct Candidates {
  /// Throws an InputError if there are none.
  Candidates(const std::vector<NodeRecord>& records, const Request& request);

  std::string partition;
  std::size_t partition_max_nodes = 0;
  /// Each with what the job would get of it; idle ones first.
  Platform platform;
};

struct NodeChoice {
  /// The nodes to ask for.
  Platform platform;
  Seconds makespan{0};
  std::string algorithm;
  std::vector<std::string> caveats;
};

/// Plans on the most capable nodes that the request allows, and keeps those that the plan uses.
NodeChoice choose_nodes(const Workflow& workflow, const Candidates& candidates, const Request& request,
                        std::string_view algorithm);

}  // namespace weft::slurm
