#pragma once

#include <string>
#include <vector>

#include "base/os/process.hpp"
#include "slurm/commands/queue.hpp"
#include "slurm/sizing/node_choice.hpp"

namespace weft::slurm {

/// The one Slurm job that runs a workflow.
struct BatchJob {
  std::string script;
  /// These flags must come after the user's.
  os::Arguments overrides;
  /// job_submit_weft.so reads these. Each has the form NAME=value.
  std::vector<std::string> control_variables;
};

struct JobDescription {
  /// The name must be safe on an #SBATCH line.
  std::string name;
  /// This text goes into the job's comment.
  std::string prediction;
  std::size_t tasks = 0;
  /// These are set for the job even under --export=NONE.
  Variables variables;
  os::Arguments command;
  /// job_submit_weft.so will pin the job and add the comment. Otherwise the script must.
  bool plugin_pins = false;
  /// These options of sbatch become directives.
  os::Arguments flags;
};

/// The user's own flags override the script's #SBATCH lines, and those that would clash are left out.
BatchJob make_batch_job(const JobDescription& job, const NodeChoice& choice, const Request& request);

/// Asks about the job, with the user's own flags. It gives nothing if Slurm would refuse it.
std::optional<Forecast> forecast_for(const NodeChoice& choice, const Request& request);

/// Gives the partition in which the site puts a job that needs this much of one node. The name is empty if
/// that can only be the default one, or if Slurm would refuse the job.
std::string routed_partition(const Request& request, const Resources& need);

}  // namespace weft::slurm
