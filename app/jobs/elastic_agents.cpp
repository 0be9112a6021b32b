#include "app/jobs/elastic_agents.hpp"

#include <algorithm>

#include "base/safe_name.hpp"

namespace weft::app {
namespace {

std::vector<NodeId> nodes_from(NodeId first, int count) {
  std::vector<NodeId> nodes(count);
  for (int index = 0; index < count; ++index) nodes[index] = static_cast<NodeId>(index_of(first) + index);
  return nodes;
}

}  // namespace

ElasticAgents::ElasticAgents(std::unique_ptr<Fleet> fleet, const Site::Run& run, ElasticPlatform& platform,
                             const std::string& own_job, sbatch::CommandLine flags)
    : fleet_(std::move(fleet)),
      platform_(&platform),
      name_(safe_name(run.workflow->name)),
      flags_(std::move(flags)),
      jobs_(*fleet_, run, own_job) {
  fleet_->add_vacancies(platform.platform().nodes.size() - fleet_->size());
  take_over_jobs(run);
}

void ElasticAgents::take_over_jobs(const Site::Run& run) {
  std::set<std::string> unwanted = run.past->unended_jobs;
  for (const FurtherJobs::Inherited& job : FurtherJobs::inherited_in(*run.folder)) {
    if (take_over(job, *run.past)) {
      unwanted.erase(job.job_id);
    } else {
      unwanted.insert(job.job_id);
      JobFiles(*run.folder, job.name).remove();
    }
  }
  if (run.handover != nullptr && run.handover->has_tasks())
    slurm::cancel_jobs({unwanted.begin(), unwanted.end()});
  std::vector<NodeId> awaited;
  for (const InheritedJob& job : inherited_) {
    if (!job.started) continue;
    std::ranges::copy(nodes_from(job.node, static_cast<int>(job.started->hosts.size())),
                      std::back_inserter(awaited));
  }
  jobs_.await(awaited);
}

bool ElasticAgents::take_over(const FurtherJobs::Inherited& job, const RunStatus& past) {
  const auto known = std::ranges::find(past.allocations, job.job_id, &AllocationStatus::job_id);
  if (known == past.allocations.end() || !past.unended_jobs.contains(job.job_id)) return false;
  const auto node =
      platform_->take_nodes(job.note.kind(), {job.note.nodes().begin(), job.note.nodes().end()});
  if (!node) return false;
  InheritedJob& taken = inherited_.emplace_back(*node, job.job_id, known->each, Seconds(job.note.length()));
  if (known->start) {
    JobEvent& started =
        taken.started.emplace(JobEvent{.node = *node, .what = JobEvent::What::started, .each = known->each});
    for (const NodeId host : known->nodes) started.hosts.push_back(past.nodes[host].name);
    started.time = FurtherJobs::time_for_tasks(job.job_id);
    taken.age = past.elapsed - *known->start;
  }
  jobs_.adopt(job, nodes_from(*node, known->node_count), known->start.has_value());
  return true;
}

void ElasticAgents::ask_for_job(const AskForJob& ask) {
  const JobKind& kind = platform_->kinds().kinds[ask.kind];
  const slurm::JobTemplate& how = platform_->templates()[ask.kind];
  FurtherJobs::Request request{nodes_from(ask.node, kind.nodes)};
  request.note.set_kind(how.identity);
  request.note.set_length(ask.length.count());
  for (const NodeId node : request.nodes) request.note.add_nodes(platform_->platform().nodes[node].name);
  request.submit = [this, &kind, &how, ask](const os::Arguments& command, const os::Path& log) {
    os::Arguments flags = slurm::flags_of_further_job(name_ + "+" + kind.name, log, flags_);
    std::ranges::move(how.flags(kind.nodes, ask.each, ask.length, flags_), std::back_inserter(flags));
    flags.push_back(slurm::wrap_flag(command));
    return slurm::submit_job(flags);
  };
  jobs_.add(std::move(request));
}

}  // namespace weft::app
