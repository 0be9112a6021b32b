#pragma once

#include <memory>
#include <vector>

#include "app/jobs/further_jobs.hpp"
#include "app/planning/elastic_platform.hpp"

namespace weft::app {

/// The agents of an elastic run: those of its own job, and those of the further jobs that it asks for.
class ElasticAgents final : public LiveAgents {
 public:
  /// The fleet has the run's own nodes. The jobs that the last coordinator left are taken over if their
  /// agents can be, and else cancelled. The platform must outlive it.
  ElasticAgents(std::unique_ptr<Fleet> fleet, const Site::Run& run, ElasticPlatform& platform,
                const std::string& own_job, sbatch::CommandLine flags);

  bool is_up(NodeId node) const override { return fleet_->is_up(node); }
  const wire::Hello& hello(NodeId node) const override { return fleet_->hello(node); }
  void send(NodeId node, const wire::ToAgent& message) override { fleet_->send(node, message); }
  Seconds overdue(NodeId node, std::uint64_t process) override { return fleet_->overdue(node, process); }
  void restart(NodeId node) override { fleet_->restart(node); }

  void ask_for_job(const AskForJob& ask) override;
  void end_job(NodeId node) override { jobs_.end(node); }
  void withdraw_queued_jobs() override { jobs_.withdraw_queued(); }
  std::vector<InheritedJob> inherited_jobs() const override { return inherited_; }

  std::optional<AgentEvent> next_event(Seconds timeout) override { return jobs_.next_event(timeout); }
  std::optional<AgentEvent> event_at_hand() override { return jobs_.event_at_hand(); }

 private:
  void take_over_jobs(const Site::Run& run);
  /// Gives false if the run no longer has such a kind of job.
  bool take_over(const FurtherJobs::Inherited& job, const RunStatus& past);

  std::unique_ptr<Fleet> fleet_;
  ElasticPlatform* platform_;
  std::string name_;
  sbatch::CommandLine flags_;
  FurtherJobs jobs_;
  std::vector<InheritedJob> inherited_;
};

}  // namespace weft::app
