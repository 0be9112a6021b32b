#include "slurm/commands/allocation.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/os/host.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/node_records.hpp"

namespace weft::slurm {
namespace {

/// Gives zero if the variable is not set.
long long number_in(const std::string& variable) {
  return std::strtoll(os::variable(variable).value_or("").c_str(), nullptr, 10);
}

}  // namespace

std::vector<int> parse_cpus_per_node(std::string_view text) {
  std::vector<int> cpus;
  for (const std::string& group : split(text, ',')) {
    const std::size_t repeat = group.find("(x");
    cpus.insert(cpus.end(), repeat == std::string::npos ? 1 : std::stoul(group.substr(repeat + 2)),
                std::stoi(group));
  }
  return cpus;
}

std::optional<Allocation> Allocation::around_us() {
  // A task may have an id of its own, even outside a job.
  const auto job_id = os::variable(os::variable("WEFT_JOB_ID") ? "WEFT_JOB_ID" : "SLURM_JOB_ID");
  const auto nodes = os::variable("SLURM_JOB_NODELIST");
  if (!job_id || job_id->empty() || !nodes) return std::nullopt;
  return Allocation{*job_id, os::variable("SLURM_CLUSTER_NAME").value_or(""),
                    expand_hostlist(*nodes, limits::kNodes)};
}

Platform Allocation::platform() const {
  const std::vector<NodeRecord> records = read_node_records(fmt::to_string(fmt::join(nodes, ",")));
  const std::vector<int> cpus = parse_cpus_per_node(os::variable("SLURM_JOB_CPUS_PER_NODE").value_or(""));
  Platform found;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const auto record =
        std::ranges::find(records, nodes[index], [](const NodeRecord& one) { return one.node.name; });
    Node node = record == records.end() ? Node{.name = nodes[index]} : record->node;
    if (index < cpus.size()) node.capacity.cores = cpus[index];
    found.nodes.add(std::move(node));
  }
  return found;
}

os::Arguments Allocation::once_on_each_of(const std::vector<std::string>& nodes,
                                          const os::Arguments& program) {
  os::Arguments command{"srun", fmt::format("--job-name={}", kAgentStep),
                        fmt::format("--nodes={}", nodes.size()), fmt::format("--ntasks={}", nodes.size()),
                        "--ntasks-per-node=1", "--nodelist=" + compress_hostlist(nodes),
                        // The step gets all that the job has, and tasks' own steps may use it too.
                        "--whole", "--overlap",
                        // The coordinator decides what happens when one agent ends.
                        "--no-kill", "--kill-on-bad-exit=0", "--wait=0",
                        // These override the site's and the user's defaults.
                        "--export=ALL", "--input=all", "--mpi=none", "--cpu-bind=none", "--quiet"};
  command.insert(command.end(), program.begin(), program.end());
  return command;
}

std::map<std::string, std::vector<std::string>> Allocation::granted_gpus() const {
  std::map<std::string, std::vector<std::string>> granted;
  // A line looks like Nodes=n[1-2] CPU_IDs=0-1 Mem=2048 GRES=gpu:a100:3(IDX:0,2-3).
  for (const std::string& line : split(ask({"scontrol", "--details", "show", "job", job_id}), '\n')) {
    std::map<std::string, std::string> fields = fields_of(line);
    for (const std::string& resource : split(fields["GRES"], ')')) {
      const std::size_t indices = resource.find("(IDX:");
      if (indices == std::string::npos || resource.find("gpu:") > 1 || !fields.contains("Nodes")) continue;
      const std::vector<std::string> gpus =
          expand_hostlist("[" + resource.substr(resource.find(':', indices) + 1) + "]", limits::kCores);
      for (const std::string& node : expand_hostlist(fields["Nodes"], limits::kNodes))
        granted[node].insert(granted[node].end(), gpus.begin(), gpus.end());
    }
  }
  return granted;
}

void Allocation::shrink_to(const std::vector<std::string>& kept) const {
  // scontrol leaves scripts in its folder.
  const os::PrivateFolder folder(std::filesystem::temp_directory_path());
  const os::Captured answer =
      os::capture({"scontrol", "update", "JobId=" + job_id, "NodeList=" + compress_hostlist(kept)},
                  {.folder = folder.path()});
  if (answer.code != 0) throw std::runtime_error(answer.errors.substr(0, answer.errors.find('\n')));
}

int restart_count() { return static_cast<int>(number_in("SLURM_RESTART_COUNT")); }

void forget_step_variables() {
  for (const std::string& entry : os::environment()) {
    for (const char* prefix : {"SLURM_STEP", "SLURM_PROCID=", "SLURM_LOCALID=", "SLURM_GTIDS=",
                               "SLURM_CPU_BIND", "SLURM_SRUN_COMM_", "SLURM_TASK_PID="}) {
      if (entry.starts_with(prefix)) unsetenv(entry.substr(0, entry.find('=')).c_str());
    }
  }
}

StepShare StepShare::of_this_process() {
  StepShare share{.node = os::variable("SLURMD_NODENAME").value_or(os::host_name()),
                  .cores = static_cast<int>(std::max(1LL, number_in("SLURM_CPUS_ON_NODE")))};
  const long long mebibytes =
      std::max(number_in("SLURM_MEM_PER_NODE"), number_in("SLURM_MEM_PER_CPU") * share.cores);
  if (mebibytes > 1) share.memory = Bytes::mebibytes(mebibytes);
  // Without SLURM_STEP_GPUS, the other variables may describe the batch host.
  if (const auto own = os::variable("SLURM_STEP_GPUS"))
    share.gpus = split(
        os::variable("CUDA_VISIBLE_DEVICES").value_or(os::variable("ROCR_VISIBLE_DEVICES").value_or(*own)),
        ',');
  return share;
}

}  // namespace weft::slurm
