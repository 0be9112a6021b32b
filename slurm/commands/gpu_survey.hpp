#pragma once

#include "slurm/commands/job_grant.hpp"

namespace weft::slurm {

/// Fills in each node's count of GPUs by running steps that ask for them, for a job whose record does not say
/// where its GPUs are. That takes two steps if all nodes have some.
void survey_gpus(JobGrant& grant);

}  // namespace weft::slurm
