#include "slurm/commands/allocation.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "base/limits.hpp"
#include "base/os/host.hpp"
#include "base/text.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/gpu_survey.hpp"
#include "slurm/commands/node_records.hpp"
#include "slurm/commands/site_files.hpp"
#include "slurm/commands/step_variables.hpp"

namespace weft::slurm {
namespace {

/// Gives zero if the variable is not set.
long long number_in(const std::string& variable) {
  return std::strtoll(os::variable(variable).value_or("").c_str(), nullptr, 10);
}

bool site_hides_nodes() { return setting("PrivateData").find("nodes") != std::string::npos; }

/// The GPUs that come with a whole node show in the job's totals only if the site accounts for GPUs.
bool may_have_gpus(const std::string& record) {
  const auto has = [](const std::string& text, const char* part) {
    return text.find(part) != std::string::npos;
  };
  return has(record, "gres/gpu") || has(record, "gres:gpu") ||
         (has(record, "OverSubscribe=NO") && has(setting("GresTypes"), "gpu") &&
          !has(setting("AccountingStorageTRES"), "gres/gpu"));
}

bool stores_usage_of_steps() {
  const std::string enforced = setting("AccountingStorageEnforce");
  const std::string gatherer = setting("JobAcctGatherType");
  return setting("AccountingStorageType").ends_with("slurmdbd") &&
         (gatherer.ends_with("linux") || gatherer.ends_with("cgroup")) &&
         enforced.find("nosteps") == std::string::npos && enforced.find("nojobs") == std::string::npos;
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

JobGrant Allocation::read_grant() const {
  // The id of an array's last member also names the whole array.
  const auto array = os::variable("SLURM_ARRAY_JOB_ID");
  const std::string id =
      array == job_id ? job_id + "_" + os::variable("SLURM_ARRAY_TASK_ID").value_or("") : job_id;
  const std::vector<int> cpus = parse_cpus_per_node(os::variable("SLURM_JOB_CPUS_PER_NODE").value_or(""));
  if (!site_hides_nodes())
    return JobGrant::parse(ask({"scontrol", "--details", "show", "job", id}), nodes, cpus);
  // The details come from the nodes' records too, and scontrol 22.05 crashes without those.
  const std::string record = ask({"scontrol", "show", "job", id});
  JobGrant grant = JobGrant::parse(record, nodes, cpus);
  if (may_have_gpus(record)) survey_gpus(grant);
  return grant;
}

Platform Allocation::platform(const JobGrant& grant) const {
  const std::vector<NodeRecord> records =
      site_hides_nodes() ? std::vector<NodeRecord>() : read_node_records(compress_hostlist(nodes));
  Platform found;
  for (const std::string& name : nodes) {
    const auto record = std::ranges::find(records, name, [](const NodeRecord& one) { return one.node.name; });
    Node node = record == records.end() ? Node{.name = name, .features = grant.features} : record->node;
    const JobGrant::Share& share = grant.shares.at(name);
    node.capacity = {share.cpus, share.memory.value_or(node.capacity.memory), share.gpus};
    node.supplies = share.supplies;
    found.nodes.add(std::move(node));
  }
  return found;
}

os::Arguments Allocation::once_on_each_of(const std::vector<std::string>& nodes, const os::Arguments& program,
                                          const os::Arguments& gpu_flags) {
  os::Arguments command = without_srun_variables(os::environment());
  command.insert(command.end(),
                 {// One task's overrun must not end the agents. Releases before 24.11 would refuse the flag.
                  "SLURM_OOM_KILL_STEP=0", "srun", fmt::format("--job-name={}", kAgentStep),
                  fmt::format("--nodes={}", nodes.size()), fmt::format("--ntasks={}", nodes.size()),
                  "--ntasks-per-node=1", "--nodelist=" + compress_hostlist(nodes),
                  // The step gets all that the job has, and tasks' own steps may use it too.
                  "--whole", "--overlap",
                  // The coordinator decides what happens when one agent ends.
                  "--no-kill", "--kill-on-bad-exit=0", "--wait=0",
                  // These override the site's defaults.
                  "--export=ALL", "--input=all", "--mpi=none", "--cpu-bind=none", "--quiet"});
  command.insert(command.end(), gpu_flags.begin(), gpu_flags.end());
  command.insert(command.end(), program.begin(), program.end());
  return command;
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

bool may_give_nodes_back() { return site_policy().allows_giving_back && !stores_usage_of_steps(); }

StepShare StepShare::of_this_process() {
  StepShare share{.node = os::variable("SLURMD_NODENAME").value_or(os::host_name()),
                  .cores = static_cast<int>(std::max(1LL, number_in("SLURM_CPUS_ON_NODE"))),
                  .gpus = split(os::variable("SLURM_STEP_GPUS").value_or(""), ',')};
  const std::vector<std::string> nodes =
      expand_hostlist(os::variable("SLURM_JOB_NODELIST").value_or(share.node), limits::kNodes);
  const std::vector<int> of_job = parse_cpus_per_node(os::variable("SLURM_JOB_CPUS_PER_NODE").value_or(""));
  const auto index = static_cast<std::size_t>(std::ranges::find(nodes, share.node) - nodes.begin());
  if (index < of_job.size() && of_job[index] > 0 && share.cores % of_job[index] == 0) {
    share.threads_per_core = share.cores / of_job[index];
    share.cores = of_job[index];
  }
  return share;
}

}  // namespace weft::slurm
