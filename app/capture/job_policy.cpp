#include "app/capture/job_policy.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/os/host.hpp"
#include "base/text.hpp"
#include "formats/batch/batch_script.hpp"
#include "planner/model/needs.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/own_jobs.hpp"
#include "slurm/commands/partition.hpp"

namespace weft::app {
namespace {

/// Says whether it has dropped any.
bool drop_flags(capture::Submission& job, std::initializer_list<std::string_view> names) {
  auto& flags = *job.mutable_kind()->mutable_flags();
  const auto kept = std::remove_if(flags.begin(), flags.end(), [&](std::string_view flag) {
    return std::ranges::count(names, flag.substr(0, flag.find('=')).substr(2)) > 0;
  });
  const bool has_any = kept != flags.end();
  flags.erase(kept, flags.end());
  return has_any;
}

/// Gives the run's own value.
std::string require_runs_own(std::string_view option, const std::string& asked, const std::string& variable) {
  std::string own = os::variable(variable).value_or("");
  if (asked.empty() || in_lower_case(asked) == in_lower_case(own) || (own.empty() && option == "account"))
    return own;
  throw InputError(fmt::format(
      "weft cannot honour --{}={}, as all jobs have the run's own; give it to sbatch --dag", option, asked));
}

void require_partitions_exist(const std::string& names) {
  const std::vector<slurm::Partition> all = slurm::Partition::read_all();
  for (const std::string& name : split(names, ',')) {
    if (!all.empty() && std::ranges::count(all, name, &slurm::Partition::name) == 0)
      throw InputError("Invalid partition name specified");
  }
}

}  // namespace

void JobPolicy::warn_once(const std::string& warning) {
  if (warnings_given_.insert(warning).second) observer_->on_warning(warning);
}

Resources JobPolicy::largest_node(const std::string& partition) const {
  const auto size_of = [&](const Node& node) {
    return std::pair(std::ranges::count(node.features, partition_feature(partition)), node.capacity.cores);
  };
  return std::ranges::max_element(platform_->nodes, {}, size_of)->capacity;
}

void JobPolicy::fit_to_cluster(capture::Submission& job) {
  job.set_account(require_runs_own("account", job.account(), "SLURM_JOB_ACCOUNT"));
  job.set_reservation(require_runs_own("reservation", job.reservation(), "SLURM_JOB_RESERVATION"));
  const std::string qos = os::variable("SLURM_JOB_QOS").value_or("");
  if (!job.qos().empty() && job.qos() != qos) job.add_ignored("--qos");
  job.set_qos(qos);
  if (!job.partition().empty()) require_partitions_exist(job.partition());
  if (job.partition().empty()) job.set_partition(os::variable("SLURM_JOB_PARTITION").value_or(""));
  if (!job.has_is_cancelled_if_invalid()) {
    const std::string parameters =
        slurm::setting("DependencyParameters") + slurm::setting("SchedulerParameters");
    job.set_is_cancelled_if_invalid(parameters.find("kill_invalid_depend") != std::string::npos);
  }
}

void JobPolicy::fit_to_this_machine(capture::Submission& job) {
  if (job.partition().empty()) job.set_partition("local");
  drop_flags(job, {"partition", "constraint"});
  const JobShape shape =
      formats::BatchScript::with_flags({job.kind().flags().begin(), job.kind().flags().end()})
          .settings->shape;
  const Resources has = largest_node(job.partition());
  const auto add = [&](std::string flag) { job.mutable_kind()->add_flags(std::move(flag)); };
  if (shape.fewest_nodes > 1 || shape.needs_on(1).cores > has.cores) {
    drop_flags(job, {"nodes", "ntasks", "ntasks-per-node", "cpus-per-task", "cpus-per-gpu", "mincpus"});
    add(fmt::format("--ntasks={}", shape.ranks));
    add("--nodes=1");
    add(fmt::format("--cpus-per-task={}",
                    std::clamp(has.cores / shape.ranks, 1, std::max(shape.cores_per_rank, 1))));
    if (shape.ranks > has.cores) add("--overcommit");
    warn_once("some jobs ask for more cores or nodes than this machine has, and get what there is");
  }
  if (shape.needs_on(1).memory > has.memory) {
    drop_flags(job, {"mem", "mem-per-cpu", "mem-per-gpu"});
    add("--mem=0");
    warn_once("some jobs ask for more memory than this machine has, and get what there is");
  }
}

void JobPolicy::adapt(capture::Submission& job) {
  is_in_job_ ? fit_to_cluster(job) : fit_to_this_machine(job);
  if (drop_flags(job, {"exclusive"}))
    job.mutable_kind()->add_flags(fmt::format("--mincpus={}", largest_node(job.partition()).cores));
  for (const std::string& option : job.ignored())
    warn_once(fmt::format("a job's {} has no effect, as that concerns a whole job of Slurm's", option));
}

capture::State state_of_slurm_job(const std::string& id) {
  if (!slurm::is_configured()) return capture::COMPLETED;
  const std::vector<std::string> environment = slurm::environment_outside_job();
  os::Captured answer = os::capture({"squeue", "--noheader", "--states=all", "--format=%T", "--jobs=" + id},
                                    {.environment = &environment});
  if (answer.code != 0 && answer.errors.find("Invalid job id") == std::string::npos) return capture::PENDING;
  if (answer.output.empty())
    answer =
        os::capture({"sacct", "--noheader", "--allocations", "--parsable2", "--format=State", "--jobs=" + id},
                    {.environment = &environment});
  std::set<capture::State> states{capture::COMPLETED};
  for (const std::string& line : split(answer.output, '\n')) {
    const slurm::OwnJob job{.state = line.substr(0, line.find(' '))};
    if (!job.has_ended()) states.insert(job.is_pending() ? capture::PENDING : capture::RUNNING);
    if (job.has_ended() && job.state != "COMPLETED") states.insert(capture::FAILED);
  }
  // An array is as far as its slowest member.
  return *states.begin() == capture::COMPLETED ? *states.rbegin() : *states.begin();
}

}  // namespace weft::app
