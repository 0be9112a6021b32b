#pragma once

#include "weft/cluster/candidates.hpp"
#include "weft/model/workflow.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft::slurm {

/// Without --nodes, a job takes no more than this.
inline constexpr std::size_t kDefaultMaxNodes = 16;

struct NodeChoice {
  Partition partition;
  std::vector<std::string> size_flags;
  /// The nodes to ask for.
  Platform platform;
  Seconds makespan{0};
  std::optional<MakespanRange> range;
  std::string basis;
  std::string algorithm;
  std::vector<std::string> caveats;
  /// Which of the candidates' speeds were not known; for the caller to fill in.
  std::string unmeasured;
};

/// Plans on the most capable nodes that the request allows, and keeps those that the plan uses.
NodeChoice choose_nodes(const Workflow& workflow, const Candidates& candidates, const Request& request,
                        const PlanOptions& options);

}  // namespace weft::slurm
