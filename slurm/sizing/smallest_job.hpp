#pragma once

#include "slurm/sizing/node_choice.hpp"

namespace weft::slurm {

/// Sizes a job that runs no task. It takes one core for a few minutes, on the fewest nodes that the request
/// and the partition allow.
NodeChoice smallest_job(const Candidates& candidates, const Request& request);

}  // namespace weft::slurm
