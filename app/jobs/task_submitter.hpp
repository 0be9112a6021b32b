#pragma once

#include "app/planning/task_limits.hpp"
#include "runtime/wire/messages.pb.h"
#include "slurm/commands/task_job.hpp"
#include "weft/model/costs.hpp"

namespace weft::app {

/// Works out what a task's job asks for, and submits it in a form that the site accepts.
class TaskSubmitter {
 public:
  struct Settings {
    sbatch::CommandLine workflow_flags;
    TaskLimits limits;
    /// The list is empty if the site is to choose.
    std::vector<std::string> partitions;
    bool allows_pins = true;
    /// No task outlasts the coordinator's job.
    std::optional<Seconds> coordinator_time_limit;
  };

  struct Result : slurm::Submitted {
    bool is_pinned = false;
  };

  explicit TaskSubmitter(Settings settings) : settings_(std::move(settings)) {}

  /// `job` needs only its log and its command. `node` is the planned one.
  Result submit(slurm::TaskJob job, const wire::StartTask& order, NodeId node, const Costs& costs);

 private:
  Result try_to_submit(const slurm::TaskJob& job) const;

  Settings settings_;
  /// The site has refused a job with no time limit, and taken it with one.
  bool needs_time_limit_ = false;
};

}  // namespace weft::app
