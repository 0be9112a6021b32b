#pragma once

#include <string>
#include <vector>

#include "app/config/run_config.hpp"
#include "app/observer.hpp"
#include "slurm/sizing/node_choice.hpp"

namespace weft::app {

/// How a submitted workflow is to run.
struct RunPlan {
  /// Further jobs that are alike, and are held at the same time.
  struct Jobs {
    std::string partition;
    int nodes = 1;
    Resources each;
    std::size_t count = 0;
    /// The first of them is needed from `start`, and the last until `end`.
    Seconds start{0};
    Seconds end{0};
    /// They last this long in all.
    Seconds time{0};
  };

  /// It is never `automatic`.
  RunMode mode = RunMode::allocation;
  /// This is the job to submit. Its prediction is for the whole run.
  slurm::NodeChoice job;
  /// The tasks were planned on these nodes.
  Platform nodes;
  /// An elastic run is expected to ask for these, in this order.
  std::vector<Jobs> further_jobs;
  /// This says why weft chose elastic mode, if it did.
  std::string reason;
};

// Both plan the small job that coordinates, and predict the run. They throw an InputError if it cannot run
// so.
RunPlan plan_job_for_each_task(Workflow workflow, const RunConfig& config, const slurm::Request& request,
                               Observer& observer);
RunPlan plan_elastic_run(Workflow workflow, const RunConfig& config, const slurm::Request& request,
                         Observer& observer);

/// Throws an InputError if the tasks may use partitions besides the workflow's, and some task fits no node of
/// any.
void require_needs_met_in_some_partition(Workflow workflow, const RunConfig& config,
                                         const slurm::Request& request, Observer& observer);

}  // namespace weft::app
