#pragma once

#include "app/config/run_config.hpp"
#include "slurm/sizing/node_choice.hpp"

namespace weft::cli {

/// Plans a job that has no nodes yet, from Slurm's records and what is known of the nodes' speeds. Of several
/// partitions, it takes the first that can hold the workflow, or the best for the request's terms. Throws an
/// InputError if the site forbids it.
slurm::NodeChoice plan_job(const Workflow& workflow, const RunOptions& options, const slurm::Request& request,
                           const os::Arguments& sbatch_flags);

// For --dag-mode=jobs.

/// Confines each task to its script's partitions, else to the workflow's own.
void confine_to_partitions(Workflow& workflow);

struct JobsPlatform {
  /// Every node that some task may have, with its partitions among its features.
  Platform platform;
  std::vector<std::string> own_partitions;
  std::map<std::string, Seconds> max_times;
  std::set<std::string> busy;
  std::string unmeasured;
};

JobsPlatform platform_for_jobs(const Workflow& workflow, const RunOptions& options,
                               const slurm::Request& request);
/// Less the core that the coordinator takes.
Platform without_coordinator(const Platform& platform, const std::string& node);

}  // namespace weft::cli
