#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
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
};

/// Serves the coordinator that is named on standard input, and any that takes its place in the job, until it
/// is done or a signal says to stop. Returns the exit status.
int run_agent(const Grant& grant);

/// Runs the one task in a file that holds a wire::TaskJob, and answers in files beside it.
void run_task_job(const Grant& grant, const std::filesystem::path& order,
                  const std::function<Seconds()>& time_left_in_job);

}  // namespace weft::agent
