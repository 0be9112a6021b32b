#include "app/doctor/trial_job.hpp"

#include <array>

#include <fmt/format.h>

#include "base/os/host.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/syntax/command_line.hpp"

namespace weft::app {
namespace {

constexpr std::size_t kMostNodes = 4;
constexpr Seconds kLongestTime{180};

/// The trial's agents get less than usual where a limit allows no more.
Bytes memory_of_node(const slurm::JobLimits& limits) {
  constexpr Bytes kLeast = Bytes::mebibytes(25);
  Bytes memory = Bytes::mebibytes(200);
  while (memory > kLeast) {
    const slurm::Limit* const limit = limits.exceeded_by(slurm::JobSize::of(1, {1, memory}));
    if (limit == nullptr || limit->tres != slurm::Tres::memory) break;
    memory.count /= 2;
  }
  return memory;
}

/// A site may ask for a least size, and then no smaller job starts.
slurm::JobSize size_on(std::size_t nodes, const slurm::JobLimits& limits) {
  slurm::JobSize size = slurm::JobSize::of(nodes, {1, memory_of_node(limits)});
  size.nodes = std::max(size.nodes, limits.least(slurm::Tres::node));
  size.cpus = std::max({size.cpus, size.nodes, limits.least(slurm::Tres::cpu)});
  size.mebibytes = std::max(size.mebibytes, limits.least(slurm::Tres::memory));
  size.gpus = limits.least(slurm::Tres::gpu);
  return size;
}

/// Only slurmctld knows the site's policy. The text is empty if it would accept the job.
std::string refusal_of(os::Arguments flags) {
  flags.insert(flags.begin(), {"sbatch", "--test-only", "--wrap=true"});
  const std::vector<std::string> environment = slurm::environment_outside_job();
  const os::Captured answer = os::capture(flags, {.environment = &environment});
  return answer.code == 0 ? "" : answer.errors.substr(0, answer.errors.find('\n'));
}

}  // namespace

TrialJob::TrialJob(os::Arguments flags) : flags_(std::move(flags)) {
  // A workflow's job would get these from sbatch, and salloc does not read them.
  constexpr auto kVariables =
      std::to_array<std::pair<std::string_view, const char*>>({{"account", "SBATCH_ACCOUNT"},
                                                               {"partition", "SBATCH_PARTITION"},
                                                               {"qos", "SBATCH_QOS"},
                                                               {"reservation", "SBATCH_RESERVATION"},
                                                               {"constraint", "SBATCH_CONSTRAINT"},
                                                               {"gres", "SBATCH_GRES"},
                                                               {"wckey", "SBATCH_WCKEY"}});
  for (const auto& [flag, variable] : kVariables) {
    if (const auto value = os::variable(variable); value && !value_of(flag))
      flags_.insert(flags_.begin(), fmt::format("--{}={}", flag, *value));
  }
}

std::optional<std::string> TrialJob::value_of(std::string_view flag) const {
  return sbatch::CommandLine(flags_).find(flag);
}

slurm::Partition TrialJob::partition() const {
  const std::string names = value_of("partition").value_or("");
  return slurm::Partition::read(names.substr(0, names.find(',')));
}

slurm::JobLimits TrialJob::limits_in(const slurm::Partition& partition) const {
  return slurm::JobLimits::read(partition, {value_of("account").value_or(""), value_of("qos").value_or("")});
}

Finding TrialJob::check_limits() const {
  const slurm::Partition chosen = partition();
  const slurm::JobLimits limits = limits_in(chosen);
  const std::string mend =
      "name another account, QOS or partition with -A, -q or -p, or ask the site's admin";
  const slurm::Limit* broken = limits.broken_by(size_on(chosen.min_nodes, limits));
  std::vector<std::string> names;
  names.reserve(limits.all.size() + 2);
  for (const slurm::Limit& limit : limits.all) names.push_back(limit.name);
  for (const auto* jobs : {&limits.running_jobs, &limits.submitted_jobs}) {
    if (!jobs->has_value()) continue;
    names.push_back((*jobs)->name);
    if ((*jobs)->value < 1) broken = &**jobs;
  }
  if (broken != nullptr)
    return {Finding::fault, "limits",
            fmt::format("no job of yours can start in {}, because of {}", chosen.name, broken->name), mend};
  if (const std::string refusal = refusal_of(salloc_flags()); !refusal.empty())
    return {Finding::fault, "limits", "Slurm refuses a small job: " + refusal, mend};
  if (!limits.is_certain)
    return {Finding::note, "limits", "slurmdbd did not answer, so weft may not know all your limits",
            "see that sacctmgr works on this host"};
  if (names.empty()) return {Finding::ok, "limits", "your account and QOS set none in " + chosen.name};
  return {Finding::ok, "limits",
          fmt::format("a job in {} has room within {}", chosen.name, fmt::to_string(fmt::join(names, ", ")))};
}

os::Arguments TrialJob::salloc_flags() const {
  std::size_t fewest = 1;
  std::size_t most = kMostNodes;
  Seconds time = kLongestTime;
  Bytes memory = memory_of_node({});
  try {
    const slurm::Partition chosen = partition();
    const slurm::JobLimits limits = limits_in(chosen);
    memory = memory_of_node(limits);
    fewest = size_on(chosen.min_nodes, limits).nodes;
    most = std::max(fewest, std::min(most, chosen.max_nodes.value_or(most)));
    while (most > fewest && limits.broken_by(size_on(most, limits)) != nullptr) --most;
    time = std::min(
        {time, chosen.max_time.value_or(time), limits.most_time(size_on(most, limits)).value_or(time)});
  } catch (const std::runtime_error&) {
    // The check of limits has told of this, and the site may still choose a partition.
    most = kMostNodes;
  }
  os::Arguments flags{fmt::format("--time={}", std::max(1, static_cast<int>(time.count() / 60)))};
  if (!value_of("nodelist")) flags.push_back(fmt::format("--nodes={}-{}", fewest, most));
  if (!value_of("mem-per-cpu") && !value_of("mem-per-gpu"))
    flags.push_back(fmt::format("--mem={}K", memory.count >> 10));
  flags.insert(flags.end(), flags_.begin(), flags_.end());
  return flags;
}

}  // namespace weft::app
