#include "app/sites/jobs_site.hpp"

#include "app/planning/job_planning.hpp"
#include "slurm/syntax/site_policy.hpp"

namespace weft::app {

JobsSite::JobsSite(const slurm::Allocation& allocation, const Workflow& workflow, const RunConfig& config,
                   const os::Arguments& sbatch_flags, Observer& observer)
    : job_id_(allocation.job_id), settings_{sbatch::CommandLine(sbatch_flags)} {
  JobsPlatform found =
      platform_for_jobs(workflow, config.platform_file, slurm::Request(settings_.workflow_flags), observer);
  platform_ = without_coordinator(found.platform, allocation.nodes.front());
  settings_.partitions = std::move(found.own_partitions);
  settings_.max_times = std::move(found.max_times);
  // The coordinator's job counts against the site's limit too.
  const auto of_site = sbatch::SitePolicy::read().max_jobs;
  settings_.most_jobs =
      std::max<std::size_t>(of_site ? std::min(config.max_jobs, *of_site - 1) : config.max_jobs, 1);
}

std::unique_ptr<LiveAgents> JobsSite::start(Run run) {
  return std::make_unique<JobAgents>(std::move(run), platform_, settings_);
}

}  // namespace weft::app
