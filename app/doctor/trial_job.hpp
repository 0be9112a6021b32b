#pragma once

#include "app/doctor/finding.hpp"
#include "base/os/process.hpp"
#include "slurm/commands/job_limits.hpp"

namespace weft::app {

/// The small job in which `weft doctor` checks some nodes.
class TrialJob {
 public:
  /// The user's flags for salloc come before the SBATCH_* variables, and both before weft's own choices.
  explicit TrialJob(os::Arguments flags);

  /// Says whether the limits of the user's association, QOS and partition leave room for a job.
  Finding check_limits() const;
  /// The job that these ask for is within those limits, if any is.
  os::Arguments salloc_flags() const;

 private:
  std::optional<std::string> value_of(std::string_view flag) const;
  slurm::Partition partition() const;
  slurm::JobLimits limits_in(const slurm::Partition& partition) const;

  os::Arguments flags_;
};

}  // namespace weft::app
