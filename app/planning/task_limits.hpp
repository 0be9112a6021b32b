#pragma once

#include <map>

#include "slurm/commands/job_limits.hpp"
#include "slurm/syntax/command_line.hpp"
#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::app {

/// What Slurm's limits leave for a task's job, while the coordinator's job runs beside it.
class TaskLimits {
 public:
  /// A task's script may name other partitions, and another account or QOS.
  TaskLimits(const Workflow& workflow, const sbatch::CommandLine& flags, bool allows_whole_nodes);

  /// The workflow was submitted to these.
  const std::vector<std::string>& partitions() const { return partitions_; }
  /// Names the limit under which the step's jobs could never start. The text is empty if there is none.
  std::string obstacle_for(const Step& step);
  /// Gives the memory to ask for on each node, or zero if the site's default will do. A task that states none
  /// gets no more than its cores' share of `node`, where the default would be all of it.
  Bytes memory_for(const Step& step, Bytes stated, const Node& node);
  /// It is kNever if nothing limits the time.
  Seconds most_time(const Step& step, Bytes memory);

 private:
  /// One of the partitions that a task may run in.
  struct Place {
    slurm::Partition partition;
    /// These are less what the coordinator's job takes of them.
    slurm::JobLimits limits;
  };

  std::vector<const Place*> places_of(const Step& step);
  void take_coordinators_part(slurm::JobLimits& limits) const;

  std::vector<std::string> partitions_;
  slurm::Charge charge_;
  Bytes coordinator_memory_;
  bool allows_whole_nodes_;
  /// The keys are the partition, the account and the QOS.
  std::map<std::tuple<std::string, std::string, std::string>, Place> places_;
};

}  // namespace weft::app
