#include "shims/submit/job_environment.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "base/os/host.hpp"
#include "base/text.hpp"
#include "formats/batch/array_and_export.hpp"

namespace weft::shims {
namespace {

bool describes_submitter(std::string_view entry) {
  // Pipelines have variables of their own that begin with SLURM_.
  constexpr auto kPrefixes = std::to_array<std::string_view>({"WEFT_",
                                                              "SLURMD_",
                                                              "SLURM_CLUSTER_NAME=",
                                                              "SLURM_JOB_",
                                                              "SLURM_JOBID=",
                                                              "SLURM_ARRAY_",
                                                              "SLURM_STEP",
                                                              "SLURM_NODE",
                                                              "SLURM_NNODES=",
                                                              "SLURM_NTASKS",
                                                              "SLURM_NPROCS=",
                                                              "SLURM_CPUS_",
                                                              "SLURM_CPU_BIND",
                                                              "SLURM_TASK",
                                                              "SLURM_MEM_PER_",
                                                              "SLURM_GPUS",
                                                              "SLURM_TRES_",
                                                              "SLURM_SUBMIT_",
                                                              "SLURM_PROCID=",
                                                              "SLURM_LOCALID=",
                                                              "SLURM_GTIDS=",
                                                              "SLURM_RESTART_COUNT=",
                                                              "SLURM_SRUN_COMM_",
                                                              "SLURM_LAUNCH_NODE_",
                                                              "SLURM_TOPOLOGY_",
                                                              "SLURM_DISTRIBUTION=",
                                                              "SLURM_EXPORT_ENV=",
                                                              "SLURM_PRIO_PROCESS=",
                                                              "SLURM_UMASK=",
                                                              "SRUN_CPUS_PER_TASK=",
                                                              "SRUN_DEBUG=",
                                                              "HOSTNAME=",
                                                              "PWD=",
                                                              "PMI_",
                                                              "PMIX_",
                                                              "CUDA_VISIBLE_DEVICES=",
                                                              "ROCR_VISIBLE_DEVICES=",
                                                              "HIP_VISIBLE_DEVICES=",
                                                              "GPU_DEVICE_ORDINAL=",
                                                              "ZE_AFFINITY_MASK="});
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return entry.starts_with(prefix); });
}

std::map<std::string, std::string> own_variables() {
  const std::string own_id = os::variable("SLURM_JOB_ID").value_or("");
  const std::string real_id = os::variable("WEFT_JOB_ID").value_or("");
  std::map<std::string, std::string> variables;
  for (const std::string& entry : os::environment()) {
    const std::size_t equals = entry.find('=');
    if (equals == std::string::npos || describes_submitter(entry)) continue;
    // The site has made this folder for one job, on one node.
    const auto has = [&](const std::string& id) {
      return !id.empty() && entry.find(id) != std::string::npos;
    };
    if (entry.starts_with("TMPDIR=") && (has(own_id) || has(real_id))) continue;
    variables[entry.substr(0, equals)] = entry.substr(equals + 1);
  }
  return variables;
}

/// The job's agent adds its own.
std::string without_tools(const std::string& path) {
  const std::vector<std::string> tools = split(os::variable("WEFT_TOOLS").value_or(""), ':');
  std::vector<std::string> folders = split(path, ':');
  std::erase_if(folders, [&](const std::string& folder) { return std::ranges::count(tools, folder) > 0; });
  return fmt::to_string(fmt::join(folders, ":"));
}

}  // namespace

void set_environment(const std::string& exports, capture::Submission& job) {
  BatchSettings settings;
  const Variables values = exports.empty() ? Variables() : formats::read_export(exports, settings);
  std::map<std::string, std::string> variables = own_variables();
  std::erase_if(variables, [&](const auto& entry) {
    return settings.exports != Export::all && !entry.first.starts_with("SLURM_") &&
           std::ranges::count(settings.exported_names, entry.first) == 0;
  });
  for (const auto& [name, value] : values) variables[name] = value;
  if (variables.contains("PATH")) variables["PATH"] = without_tools(variables["PATH"]);
  for (const auto& [name, value] : variables) job.add_environment(fmt::format("{}={}", name, value));
  job.set_logs_in(settings.exports == Export::named);
}

}  // namespace weft::shims
