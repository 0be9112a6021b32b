#include "slurm/commands/step_variables.hpp"

#include <algorithm>

namespace weft::slurm {
namespace {

bool starts_with_any(std::string_view entry, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return entry.starts_with(prefix); });
}

bool has_any(const std::vector<std::string>& environment, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(environment,
                             [&](const std::string& entry) { return starts_with_any(entry, prefixes); });
}

/// It lists what srun may see, so that the options of releases to come are withheld too.
bool is_withheld(std::string_view entry) {
  if (entry.starts_with("SLURM_JOB_GPUS=")) return true;
  const bool reaches_cluster =
      starts_with_any(entry, {"SLURM_CONF", "SLURM_JWT=", "SLURM_SACK_",
                              "SLURM_CLUSTER_NAME=", "SLURM_WORKING_CLUSTER=", "SLURM_NODE_ALIASES="});
  const bool describes_job =
      starts_with_any(entry, {"SLURM_JOB_", "SLURM_JOBID=", "SLURM_ARRAY_", "SLURM_HET_", "SLURM_SUBMIT_",
                              "SLURM_RESTART_COUNT=", "SLURM_SPANK_"});
  // These are the only way by which sbatch's flags of the same names reach a step.
  const bool is_for_every_step = starts_with_any(
      entry,
      {"SLURM_ACCTG_FREQ=", "SLURM_PROFILE=", "SLURM_CPU_FREQ_REQ=", "SLURM_GPU_FREQ=", "SLURM_CONTAINER"});
  return starts_with_any(entry, {"SLURM_", "SRUN_", "SLURMD_DEBUG="}) && !reaches_cluster && !describes_job &&
         !is_for_every_step;
}

bool lists_gpus(std::string_view entry) {
  return starts_with_any(entry, {"CUDA_VISIBLE_DEVICES=", "ROCR_VISIBLE_DEVICES=", "HIP_VISIBLE_DEVICES=",
                                 "GPU_DEVICE_ORDINAL=", "ZE_AFFINITY_MASK="});
}

}  // namespace

os::Arguments without_srun_variables(const std::vector<std::string>& environment) {
  // They then list the GPUs of this node, and a step would pass that on to nodes that have none.
  const bool has_gpus = has_any(environment, {"SLURM_JOB_GPUS=", "SLURM_STEP_GPUS="});
  os::Arguments words{"env"};
  for (const std::string& entry : environment) {
    if (is_withheld(entry) || (has_gpus && lists_gpus(entry)))
      words.push_back("--unset=" + entry.substr(0, entry.find('=')));
  }
  return words;
}

std::vector<std::string> srun_variables_for_tasks(const std::vector<std::string>& environment) {
  // The binding is then one that an earlier srun reported, and not one that the user wants.
  const bool is_bound = has_any(environment, {"SLURM_CPU_BIND_TYPE="});
  std::vector<std::string> found;
  for (const std::string& entry : environment) {
    const bool is_of_this_node = starts_with_any(
        entry, {"SLURM_JOB_GPUS=", "SLURM_GPUS_ON_NODE=", "SLURM_SHARDS_ON_NODE=", "SLURM_TOPOLOGY_"});
    if (is_withheld(entry) && !is_of_this_node && !(is_bound && entry.starts_with("SLURM_CPU_BIND")))
      found.push_back(entry);
  }
  return found;
}

}  // namespace weft::slurm
