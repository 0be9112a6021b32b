#include "app/jobs/jobs_site.hpp"

#include "app/planning/cluster_nodes.hpp"
#include "slurm/commands/queue.hpp"
#include "slurm/commands/site_files.hpp"

namespace weft::app {
namespace {

JobAgents::Settings settings_for(const std::string& job_id, const Workflow& workflow, const RunConfig& config,
                                 const sbatch::CommandLine& flags) {
  const slurm::Request request(flags);
  const sbatch::SitePolicy policy = slurm::site_policy();
  const TaskLimits limits(workflow, flags, policy.allows_whole_nodes);
  const bool site_chooses = request.partitions.empty() && policy.partitions.empty();
  // The coordinator's job counts against the site's limit too.
  const std::size_t most_jobs =
      policy.max_jobs ? std::min(config.max_jobs, *policy.max_jobs - 1) : config.max_jobs;
  return {.coordinator_job = job_id,
          .submitter = {.workflow_flags = flags,
                        .limits = limits,
                        .partitions = site_chooses ? std::vector<std::string>() : limits.partitions(),
                        .allows_pins = policy.allows_pins,
                        .coordinator_time_limit = slurm::JobTime::of(job_id).limit},
          .most_jobs = std::max<std::size_t>(most_jobs, 1)};
}

}  // namespace

JobsSite::JobsSite(const slurm::Allocation& allocation, const Workflow& workflow, const RunConfig& config,
                   const os::Arguments& sbatch_flags, Observer& observer)
    : job_id_(allocation.job_id),
      settings_(settings_for(job_id_, workflow, config, sbatch::CommandLine(sbatch_flags))) {
  const slurm::Request request(settings_.submitter.workflow_flags);
  const JobsPlatform found =
      platform_for_jobs(workflow, RunMode::jobs, config.platform_file, request, observer);
  platform_ =
      without_coordinator(found.platform, allocation.nodes.front(), coordinator_memory(workflow, request));
  settings_.submitter.allows_pins &= !found.has_stand_ins;
}

std::unique_ptr<LiveAgents> JobsSite::start(Run run) {
  FurtherJobs::end_earlier(run);
  return std::make_unique<JobAgents>(run, platform_, settings_);
}

}  // namespace weft::app
