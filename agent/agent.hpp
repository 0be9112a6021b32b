#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "weft/base/units.hpp"

namespace weft::agent {

/// Says what an agent may use of its machine.
struct Grant {
  std::string node;
  int cores = 1;
  /// Each of those stands for this many of the CPUs that the agent may run on.
  int threads_per_core = 1;
  /// If this is empty, the agent may use all of the machine's memory.
  std::optional<std::int64_t> memory_bytes;
  /// The cores are this agent's alone. If it can run on no others, it binds tasks to them.
  bool exclusive_cores = false;
  /// $WEFT_LOCAL goes in here unless the run names a place.
  std::filesystem::path scratch;
  /// In a Slurm step these are their indices on the node, and elsewhere their names in CUDA_VISIBLE_DEVICES.
  std::vector<std::string> gpus;
  bool is_job_of_one_task = false;
  /// An agent of a further job has these, because another job of the run may be on the same node.
  std::string alias;
  std::string own_log_name;

  /// This names the log of what its tasks print.
  const std::string& log_name() const { return own_log_name.empty() ? node : own_log_name; }
};

/// Serves the coordinator that is named on standard input, and any that takes its place in the job, until it
/// is done or a signal says to stop. Returns the exit status.
int run_agent(const Grant& grant);

}  // namespace weft::agent
