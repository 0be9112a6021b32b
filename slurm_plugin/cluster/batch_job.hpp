#pragma once

#include <string>
#include <vector>

#include "weft/cluster/node_choice.hpp"
#include "weft/os/process.hpp"

namespace weft::slurm {

/// The one Slurm job that runs a workflow.
struct BatchJob {
  std::string script;
  /// As NAME=value, for job_submit_weft.so.
  std::vector<std::string> control_variables;
};

struct JobDescription {
  /// Must be safe on an #SBATCH line.
  std::string name;
  /// As it will stand in the job's comment.
  std::string prediction;
  /// Set for the job even under --export=NONE.
  Variables variables;
  os::Arguments command;
  /// Whether job_submit_weft.so will pin the job and add the comment; else the script must.
  bool plugin_pins = false;
};

/// The user's own flags override the script's #SBATCH lines, and those that would clash are left out.
BatchJob make_batch_job(const JobDescription& job, const NodeChoice& choice, const Request& request);

}  // namespace weft::slurm
