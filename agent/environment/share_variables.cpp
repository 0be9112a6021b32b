#include "agent/environment/share_variables.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include "base/os/host.hpp"

namespace weft::agent {
namespace {

/// Uses Slurm's notation, as in `4(x2)`.
std::string for_each_node(int value, int nodes) {
  return nodes == 1 ? std::to_string(value) : fmt::format("{}(x{})", value, nodes);
}

std::string ranks_on_each_node(int ranks, int nodes) {
  const int fuller = ranks % nodes;
  return (fuller == 0 ? "" : for_each_node((ranks / nodes) + 1, fuller) + ",") +
         for_each_node(ranks / nodes, nodes - fuller);
}

}  // namespace

std::vector<std::string> slurm_variables_for(const wire::StartTask& task, const Grant& grant) {
  const int nodes = std::max(task.shares_size(), 1);
  std::string names = task.shares().empty() ? grant.node : "";
  for (const wire::StartTask::Share& share : task.shares())
    names += (names.empty() ? "" : ",") + share.node();
  const int ranks = task.has_batch() ? task.batch().ranks() : nodes;
  // A task that names no memory has its cores' share.
  const std::int64_t memory = task.memory_bytes() > 0
                                  ? task.memory_bytes()
                                  : grant.memory_bytes.value_or(0) / grant.cores * task.cores();

  std::vector<std::string> variables;
  const auto set = [&](std::initializer_list<const char*> spellings, const auto& value) {
    for (const char* name : spellings) variables.push_back(fmt::format("{}={}", name, value));
  };
  set({"SLURM_JOB_NODELIST", "SLURM_NODELIST", "WEFT_NODES"}, names);
  set({"SLURM_JOB_NUM_NODES", "SLURM_NNODES"}, nodes);
  set({"SLURM_NTASKS", "SLURM_NPROCS"}, ranks);
  set({"SLURM_CPUS_PER_TASK"}, task.has_batch() ? task.batch().cores_per_rank() : task.cores());
  set({"SLURM_CPUS_ON_NODE"}, task.cores());
  set({"SLURM_JOB_CPUS_PER_NODE"}, for_each_node(task.cores(), nodes));
  // mpirun takes this for the room that it has.
  set({"SLURM_TASKS_PER_NODE"}, ranks_on_each_node(task.has_batch() ? ranks : task.cores() * nodes, nodes));
  set({"SLURM_NODEID"}, 0);
  if (memory > 0) set({"SLURM_MEM_PER_NODE"}, std::max<std::int64_t>(memory >> 20U, 1));
  if (task.has_batch()) set({"SLURM_JOB_NAME"}, task.batch().job_name());
  return variables;
}

std::vector<std::string> slurm_variables_without_slurm(const wire::StartTask& task, Grant grant) {
  // mpirun would try to reach any other name.
  grant.node = os::host_name();
  wire::StartTask on_this_host = task;
  on_this_host.clear_shares();
  std::vector<std::string> variables = slurm_variables_for(on_this_host, grant);
  const passwd* const user = getpwuid(getuid());
  variables.insert(variables.end(),
                   {"SLURMD_NODENAME=" + grant.node, "SLURM_SUBMIT_HOST=" + grant.node, "SLURM_PROCID=0",
                    "SLURM_LOCALID=0", "SLURM_JOB_PARTITION=local", "SLURM_CLUSTER_NAME=local",
                    fmt::format("SLURM_JOB_UID={}", getuid()),
                    "SLURM_JOB_USER=" + (user == nullptr ? std::to_string(getuid()) : user->pw_name)});
  return variables;
}

bool describes_job_or_step(std::string_view entry) {
  const auto is_among = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return entry.starts_with(prefix); });
  };
  const bool is_of_job =
      is_among({"SLURM_MEM_PER_", "SLURM_NTASKS_PER_",
                "SLURM_DISTRIBUTION=", "SLURM_TRES_PER_TASK=", "SLURM_TRES_BIND=", "SRUN_CPUS_PER_TASK=",
                "SLURM_CPUS_PER_GPU=", "SLURM_GPUS=", "SLURM_GPUS_PER_", "SRUN_DEBUG=", "SLURM_EXPORT_ENV="});
  // From these an MPI library would take a task for one of the step's ranks.
  return is_of_job || is_among({"SLURM_STEP_", "SLURM_STEPID=", "SLURM_PROCID=", "SLURM_LOCALID=",
                                "SLURM_GTIDS=", "SLURM_SRUN_COMM_", "SLURM_TASK_PID="});
}

bool repeats_option_of_agents_step(std::string_view entry) {
  return entry.starts_with("SLURM_CPU_BIND") || entry.starts_with("SLURM_MPI_TYPE=") ||
         entry.starts_with("SLURM_OOM_KILL_STEP=");
}

}  // namespace weft::agent
