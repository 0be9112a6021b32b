#pragma once

#include "slurm/sizing/node_choice.hpp"

namespace weft::slurm {

/// What a job that only submits the tasks' own jobs would like.
struct CoordinatorJob {
  Bytes memory;
  std::string node;
};

/// Sizes a job that runs no task. It takes one core, on the fewest nodes that the request and the limits
/// allow. It asks for a few minutes, or for as long as it may if it coordinates.
NodeChoice smallest_job(const Candidates& candidates, const Request& request, const WillRun& will_run,
                        const std::optional<CoordinatorJob>& coordinator = {});

}  // namespace weft::slurm
