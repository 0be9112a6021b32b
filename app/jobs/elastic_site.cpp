#include "app/jobs/elastic_site.hpp"

#include "app/jobs/elastic_agents.hpp"
#include "app/sites/site_choice.hpp"
#include "planner/model/needs.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

ElasticSite::ElasticSite(Workflow workflow, const RunConfig& config, const os::Arguments& sbatch_flags,
                         Observer& observer)
    : workflow_(std::move(workflow)),
      request_(sbatch::CommandLine(sbatch_flags)),
      observer_(&observer),
      own_(choose_site(config, {}, observer)) {
  request_.unasked_nodes = config.max_nodes;
  survey(config, false);
}

void ElasticSite::survey(const RunConfig& config, bool asks_slurm) {
  const ElasticPlatform::OwnJob own{own_->platform(), os::variable("SLURM_JOB_PARTITION").value_or("")};
  const auto find_kinds = [&] {
    const JobsPlatform found =
        platform_for_jobs(workflow_, RunMode::elastic, config.platform_file, request_, *observer_);
    fit_scripts(workflow_, found.platform);
    return std::make_unique<ElasticPlatform>(workflow_, found, own, request_,
                                             asks_slurm && !request_.waits_for_nodes);
  };
  try {
    elastic_ = find_kinds();
  } catch (const InputError&) {
    // The nodes were there when the workflow was accepted, so its jobs wait for them as any job would.
    request_.waits_for_nodes = true;
    elastic_ = find_kinds();
  }
  platform_ = elastic_->platform();
}

std::unique_ptr<LiveAgents> ElasticSite::start(Run run) {
  if (run.handover == nullptr || !run.handover->has_tasks()) FurtherJobs::end_earlier(run);
  std::unique_ptr<Fleet> fleet = own_->start_fleet(run);
  // The nodes that have never been measured count as being like those that now are.
  survey(*run.config, true);
  elastic_->mark_names(run.past->epoch);
  auto agents = std::make_unique<ElasticAgents>(std::move(fleet), run, *elastic_, job_id(), request_.flags);
  platform_ = elastic_->platform();
  return agents;
}

}  // namespace weft::app
