#pragma once

#include "app/jobs/job_agents.hpp"
#include "app/observer.hpp"
#include "slurm/commands/allocation.hpp"

namespace weft::app {

/// Runs each task as a Slurm job of its own. The job around this process only coordinates.
class JobsSite : public Site {
 public:
  /// `sbatch_flags` are those of the job around this process.
  JobsSite(const slurm::Allocation& allocation, const Workflow& workflow, const RunConfig& config,
           const os::Arguments& sbatch_flags, Observer& observer);

  std::string job_id() const override { return job_id_; }
  std::string description() const override { return "the cluster, with a job for each task"; }
  std::unique_ptr<LiveAgents> start(Run run) override;

 private:
  std::string job_id_;
  JobAgents::Settings settings_;
};

}  // namespace weft::app
