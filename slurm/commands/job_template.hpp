#pragma once

#include <string>
#include <variant>
#include <vector>

#include "base/os/process.hpp"
#include "slurm/syntax/command_line.hpp"
#include "weft/model/costs.hpp"

namespace weft::slurm {

/// Says how to ask Slurm for one kind of further job of an elastic run.
struct JobTemplate {
  /// How long a job with this time limit can run tasks, and with what limit it can do so for `length`. The
  /// rest is for starting the agents, stopping the tasks and moving their files.
  static Seconds usable_time(Seconds limit);
  Seconds limit_for(Seconds length) const;
  /// The same for a job that has started, and has `left` of its limit.
  static Seconds usable_time(Seconds limit, Seconds left);

  /// Gives the flags that size and place the job.
  os::Arguments flags(int nodes, const Resources& each, Seconds length,
                      const sbatch::CommandLine& of_workflow) const;
  /// Asks Slurm how long such a job would wait. It gives Slurm's words if that would refuse the job.
  std::variant<Seconds, std::string> forecast(int nodes, const Resources& each, Seconds length,
                                              const sbatch::CommandLine& of_workflow) const;

  /// This is empty if the site is to choose.
  std::string partition;
  /// The nodes of other kinds.
  std::vector<std::string> excluded;
  std::vector<std::string> features;
  Seconds most_time = kNever;
  /// A later coordinator of the run knows the kind by this.
  std::string identity;
};

}  // namespace weft::slurm
