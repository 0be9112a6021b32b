#pragma once

#include <optional>
#include <string>

#include "base/os/process.hpp"
#include "slurm/commands/job_grant.hpp"
#include "weft/model/platform.hpp"

namespace weft::slurm {

/// The name of the step that runs the agents.
inline constexpr std::string_view kAgentStep = "weft";

/// The Slurm job that this process runs in.
struct Allocation {
  /// Gives nothing outside a job.
  static std::optional<Allocation> around_us();

  JobGrant read_grant() const;
  /// Gives its nodes, each with what the job has there.
  Platform platform(const JobGrant& grant) const;
  /// Gives the command for one step that runs `program` once on each of these nodes, with all that the job
  /// has there.
  static os::Arguments once_on_each_of(const std::vector<std::string>& nodes, const os::Arguments& program,
                                       const os::Arguments& gpu_flags = {});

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
  /// With --hint=nomultithread the job counts each core once, and yet the step has all its hyperthreads.
  int threads_per_core = 1;
  /// These are their indices on the node.
  std::vector<std::string> gpus;
};

/// Says whether a job here may give nodes back. The site may forbid it. And where Slurm stores what steps
/// use, it would lose that for every step that is running: it starts a new record for the smaller job, and
/// then looks for each step that ends in the new record, where it is not.
bool may_give_nodes_back();

/// Says how often Slurm has requeued the job around us.
int restart_count();

/// Reads SLURM_JOB_CPUS_PER_NODE, as in `4(x2),1`.
std::vector<int> parse_cpus_per_node(std::string_view text);

}  // namespace weft::slurm
