#pragma once

#include "app/config/run_config.hpp"
#include "app/observer.hpp"
#include "slurm/sizing/node_choice.hpp"

namespace weft::app {

/// Plans a job that has no nodes yet, from Slurm's records and the nodes' known speeds. Throws an InputError
/// if the site forbids the job, or if it could never start.
slurm::NodeChoice plan_job(const Workflow& workflow, const RunConfig& config, const slurm::Request& request,
                           Observer& observer);

/// Plans a job that has no task left to run, and only records the end of its run.
slurm::NodeChoice plan_closing_job(const RunConfig& config, const slurm::Request& request,
                                   Observer& observer);

// The rest is for --dag-mode=jobs.

/// Confines each task to its script's partitions, or else to those of the workflow.
void confine_to_partitions(Workflow& workflow);

struct JobsPlatform {
  /// It has every node that some task may get. A node's partitions are among its features.
  Platform platform;
  /// The workflow was submitted to these.
  std::vector<std::string> own_partitions;
  std::set<std::string> busy;
  /// The site does not show some of its nodes, so no task can be pinned.
  bool has_stand_ins = false;
  /// This is a caveat for the user if some speeds are not known.
  std::string unmeasured;
};

/// Gives the partitions that the workflow is submitted to.
std::vector<std::string> own_partitions(const Workflow& workflow, const slurm::Request& request);
Bytes coordinator_memory(const Workflow& workflow, const slurm::Request& request);
JobsPlatform platform_for_jobs(const Workflow& workflow, const os::Path& platform_file,
                               const slurm::Request& request, Observer& observer);
/// Takes away the core and the memory that the coordinator uses on that node.
Platform without_coordinator(const Platform& platform, const std::string& node, Bytes memory);

}  // namespace weft::app
