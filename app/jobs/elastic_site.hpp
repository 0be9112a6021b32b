#pragma once

#include <optional>

#include "app/planning/elastic_platform.hpp"
#include "app/sites/agent_site.hpp"

namespace weft::app {

/// Runs tasks in the job around this process, and in further jobs that come and go.
class ElasticSite : public Site {
 public:
  /// The workflow has all the steps that the run is expected to have, and `sbatch_flags` are those of its
  /// job.
  ElasticSite(Workflow workflow, const RunConfig& config, const os::Arguments& sbatch_flags,
              Observer& observer);

  std::string job_id() const override { return own_->job_id(); }
  std::string description() const override { return own_->description() + " and further jobs"; }
  const JobKinds* further_jobs() const override { return &elastic_->kinds(); }
  std::unique_ptr<LiveAgents> start(Run run) override;

 private:
  void survey(const RunConfig& config, bool asks_slurm);

  Workflow workflow_;
  slurm::Request request_;
  Observer* observer_;
  std::unique_ptr<AgentSite> own_;
  std::unique_ptr<ElasticPlatform> elastic_;
};

}  // namespace weft::app
