#pragma once

#include "app/observer.hpp"
#include "app/sites/agent_site.hpp"
#include "slurm/commands/allocation.hpp"

namespace weft::app {

/// Runs tasks in a Slurm allocation.
class SlurmSite : public AgentSite {
 public:
  SlurmSite(slurm::Allocation allocation, const std::optional<Platform>& stated, os::Path weft_program,
            Observer& observer);

  std::string job_id() const override { return allocation_.job_id; }
  std::string description() const override { return "job " + allocation_.job_id; }
  bool may_give_nodes_back() const override { return slurm::may_give_nodes_back(); }
  std::unique_ptr<Fleet> start_fleet(Run run) override;
  Launch launch() const override;
  /// It always measures, as a node's speed changes with the other jobs on it. That takes less time than the
  /// job has already waited.
  void probe(Fleet& fleet, bool afresh) override;

 private:
  bool accept(std::unique_ptr<Fleet>& fleet, const Run& run) override;
  /// Takes the nodes that the job's last coordinator still had, as it measured them.
  void recall_platform(const Run& run);

  slurm::Allocation allocation_;
  slurm::JobGrant grant_;
  os::Path weft_program_;
  Observer* observer_;
  bool measures_;
};

}  // namespace weft::app
