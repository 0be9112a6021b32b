#pragma once

#include <string>
#include <vector>

#include "base/os/process.hpp"
#include "slurm/sizing/node_choice.hpp"

namespace weft::slurm {

/// The one Slurm job that runs a workflow.
struct BatchJob {
  std::string script;
  /// Flags that must come after the user's.
  os::Arguments overrides;
  /// As NAME=value, for job_submit_weft.so.
  std::vector<std::string> control_variables;
};

struct JobDescription {
  /// Must be safe on an #SBATCH line.
  std::string name;
  /// As it will stand in the job's comment.
  std::string prediction;
  std::size_t tasks = 0;
  /// Set for the job even under --export=NONE.
  Variables variables;
  os::Arguments command;
  /// Whether job_submit_weft.so will pin the job and add the comment; else the script must.
  bool plugin_pins = false;
};

/// The user's own flags override the script's #SBATCH lines, and those that would clash are left out.
BatchJob make_batch_job(const JobDescription& job, const NodeChoice& choice, const Request& request);

/// Asks Slurm how long the job would wait, with the user's own flags; empty if it would refuse it.
std::optional<Seconds> will_run(const NodeChoice& choice, const Request& request,
                                const os::Arguments& user_flags);

}  // namespace weft::slurm
