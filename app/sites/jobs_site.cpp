#include "app/planning/job_planning.hpp"
#include "app/sites/job_agents.hpp"
#include "app/sites/site.hpp"
#include "slurm/syntax/site_policy.hpp"

namespace weft::cli {
namespace {

class JobsSite : public Site {
 public:
  JobsSite(const slurm::Allocation& allocation, const Workflow& workflow, const RunOptions& options,
           const os::Arguments& sbatch_flags)
      : job_id_(allocation.job_id), settings_{sbatch::CommandLine(sbatch_flags)} {
    JobsPlatform found = platform_for_jobs(workflow, options, slurm::Request(settings_.workflow_flags));
    platform_ = without_coordinator(found.platform, allocation.nodes.front());
    settings_.partitions = std::move(found.own_partitions);
    settings_.max_times = std::move(found.max_times);
    // This job counts too.
    const auto of_site = sbatch::SitePolicy::read().max_jobs;
    settings_.most_jobs =
        std::max<std::size_t>(of_site ? std::min(options.most_jobs(), *of_site - 1) : options.most_jobs(), 1);
  }

  std::string job_id() const override { return job_id_; }
  std::string description() const override { return "the cluster, with a job for each task"; }
  std::unique_ptr<LiveAgents> start(Run run) override {
    return std::make_unique<JobAgents>(std::move(run), platform_, settings_);
  }

 private:
  std::string job_id_;
  JobAgents::Settings settings_;
};

}  // namespace

std::unique_ptr<Site> jobs_site(const slurm::Allocation& allocation, const Workflow& workflow,
                                const RunOptions& options, const os::Arguments& sbatch_flags) {
  return std::make_unique<JobsSite>(allocation, workflow, options, sbatch_flags);
}

}  // namespace weft::cli
