#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/os/process.hpp"
#include "weft/model/platform.hpp"

namespace weft::slurm {

/// The name of the step that runs the agents.
inline constexpr std::string_view kAgentStep = "weft";

/// The Slurm job that this process runs in.
struct Allocation {
  /// Gives nothing outside a job.
  static std::optional<Allocation> around_us();

  /// Gives its nodes by Slurm's records, each with the cores that the job has there.
  Platform platform() const;
  /// Gives the command for one step that runs `program` once on each of these nodes, with all that the job
  /// has there.
  static os::Arguments once_on_each_of(const std::vector<std::string>& nodes, const os::Arguments& program);

  /// Gives the indices of the job's GPUs on each node, by Slurm's own record. A step is not told of those
  /// that came with a whole node.
  std::map<std::string, std::vector<std::string>> granted_gpus() const;
  /// Returns all other nodes to Slurm. Throws if Slurm refuses.
  void shrink_to(const std::vector<std::string>& kept) const;

  std::string job_id;
  std::string cluster;
  std::vector<std::string> nodes;
};

/// What Slurm gave one process of a step that `once_on_each_of` started.
struct StepShare {
  static StepShare of_this_process();

  std::string node;
  int cores = 1;
  /// This is empty if the job has all of the node's memory.
  std::optional<Bytes> memory;
  /// The names are those in CUDA_VISIBLE_DEVICES.
  std::vector<std::string> gpus;
};

/// Unsets the variables that describe this step, from which an MPI library would take a task for one of its
/// ranks.
void forget_step_variables();

/// Says how often Slurm has requeued the job around us.
int restart_count();

/// Reads SLURM_JOB_CPUS_PER_NODE, as in `4(x2),1`.
std::vector<int> parse_cpus_per_node(std::string_view text);

}  // namespace weft::slurm
