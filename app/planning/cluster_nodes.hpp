// The nodes that a run with further jobs may use, and what its coordinator takes of them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "app/config/run_config.hpp"
#include "app/observer.hpp"
#include "slurm/sizing/candidates.hpp"

namespace weft::app {

/// Confines each task to the partitions that it names. In jobs mode, the others are confined to those of the
/// workflow. In a single allocation it does nothing.
void confine_to_partitions(Workflow& workflow, RunMode mode);

struct JobsPlatform {
  /// It has every node that some task may get. A node's partitions are among its features.
  Platform platform;
  std::vector<slurm::Candidates> partitions;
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

/// It has the nodes of the workflow's partitions, and of those that tasks name. In elastic mode, unless the
/// user has named a partition, it has the others too if some task may need them.
JobsPlatform platform_for_jobs(const Workflow& workflow, RunMode mode, const os::Path& platform_file,
                               const slurm::Request& request, Observer& observer);

/// Whether a sub-workflow or a driver may add tasks whose needs are not known yet.
bool may_gain_steps(const Workflow& workflow);

Bytes coordinator_memory(const Workflow& workflow, const slurm::Request& request);
/// Chooses the slowest node on which the tasks can spare a core. It prefers one that is free now.
std::string node_for_coordinator(const Workflow& workflow, const JobsPlatform& found,
                                 const std::string& partition, Bytes memory);
/// Takes away the core and the memory that the coordinator uses on that node.
Platform without_coordinator(const Platform& platform, const std::string& node, Bytes memory);

/// Throws an InputError that gives the line of each task that names a partition which the cluster lacks.
void require_known_partitions(const Workflow& workflow);

}  // namespace weft::app
