#include "app/planning/task_limits.hpp"

#include <algorithm>

#include "app/planning/cluster_nodes.hpp"
#include "base/os/host.hpp"
#include "weft/model/costs.hpp"

namespace weft::app {
namespace {

using slurm::Limit;

/// A task that states no memory is not squeezed into less than this.
constexpr Bytes kLeastMemory = Bytes::mebibytes(100);

std::optional<std::string> flag_of(const Step& step, const std::string& name) {
  if (!step.batch) return std::nullopt;
  for (const std::string& flag : step.batch->job_flags) {
    if (flag == name) return "";
    if (flag.starts_with(name + "=")) return flag.substr(name.size() + 1);
  }
  return std::nullopt;
}

slurm::JobSize size_of(const Step& step, Bytes memory) {
  return slurm::JobSize::of(step.nodes, {step.needs.cores, memory, step.needs.gpus});
}

std::optional<Bytes> default_memory_in(const slurm::Partition& partition, const Step& step) {
  if (!partition.default_memory_per_core) return partition.default_memory_per_node;
  return Bytes{partition.default_memory_per_core->count * step.needs.cores};
}

}  // namespace

TaskLimits::TaskLimits(const Workflow& workflow, const sbatch::CommandLine& flags, bool allows_whole_nodes)
    : partitions_(own_partitions(workflow, slurm::Request(flags))),
      charge_{flags.find("account").value_or(os::variable("SBATCH_ACCOUNT").value_or("")),
              flags.find("qos").value_or(os::variable("SBATCH_QOS").value_or(""))},
      coordinator_memory_(coordinator_memory(workflow, slurm::Request(flags))),
      allows_whole_nodes_(allows_whole_nodes) {}

std::vector<const TaskLimits::Place*> TaskLimits::places_of(const Step& step) {
  const slurm::Charge charge{flag_of(step, "--account").value_or(charge_.account),
                             flag_of(step, "--qos").value_or(charge_.qos)};
  std::vector<const Place*> places;
  for (const std::string& name : step.partitions().empty() ? partitions_ : step.partitions()) {
    const auto [entry, is_new] = places_.try_emplace({name, charge.account, charge.qos});
    Place& place = entry->second;
    if (is_new) {
      place.partition = slurm::Partition::read(name);
      place.limits = slurm::JobLimits::read(place.partition, charge);
      const bool has_own_limits = std::ranges::count(partitions_, name) == 0 && !place.partition.qos.empty();
      if (!has_own_limits && charge.account == charge_.account && charge.qos == charge_.qos)
        take_coordinators_part(place.limits);
    }
    places.push_back(&place);
  }
  return places;
}

void TaskLimits::take_coordinators_part(slurm::JobLimits& limits) const {
  const std::map<slurm::Tres, std::int64_t> taken{
      {slurm::Tres::cpu, 1},
      {slurm::Tres::node, 1},
      {slurm::Tres::memory, coordinator_memory_.count / Bytes::mebibytes(1).count}};
  for (Limit& limit : limits.all) {
    if (limit.kind == Limit::Kind::most && limit.is_shared && taken.contains(limit.tres))
      limit.value -= taken.at(limit.tres);
  }
  for (std::optional<Limit>* jobs : {&limits.running_jobs, &limits.submitted_jobs}) {
    if (*jobs) --(*jobs)->value;
  }
}

std::string TaskLimits::obstacle_for(const Step& step) {
  if (!allows_whole_nodes_ && flag_of(step, "--exclusive") == "")
    return "WholeNodes=no in the site's weft.conf";
  std::string obstacle;
  for (const Place* place : places_of(step)) {
    const slurm::JobLimits& limits = place->limits;
    const Limit* broken =
        limits.broken_by(size_of(step, step.needs.memory.count > 0 ? step.needs.memory : kLeastMemory));
    for (const std::optional<Limit>* jobs : {&limits.running_jobs, &limits.submitted_jobs}) {
      if (*jobs && (*jobs)->value < 1) broken = &**jobs;
    }
    if (broken == nullptr || !limits.is_certain) return {};
    obstacle = broken->name;
  }
  return obstacle;
}

Bytes TaskLimits::memory_for(const Step& step, Bytes stated, const Node& node) {
  if (stated.count > 0 || node.capacity.memory == kUnlimitedMemory) return stated;
  const Place& place = *places_of(step).front();
  const std::optional<Bytes> usual = default_memory_in(place.partition, step);
  Bytes memory = usual.value_or(Bytes{node.capacity.memory.count / node.capacity.cores * step.needs.cores});
  for (const Limit& limit : place.limits.all) {
    if (limit.tres != slurm::Tres::memory) continue;
    if (limit.kind == Limit::Kind::most)
      memory = std::min(memory, Bytes::mebibytes(limit.value / step.nodes));
    if (limit.kind == Limit::Kind::most_per_node) memory = std::min(memory, Bytes::mebibytes(limit.value));
  }
  return memory == usual ? Bytes{} : std::max(memory, kLeastMemory);
}

Seconds TaskLimits::most_time(const Step& step, Bytes memory) {
  Seconds most = kNever;
  for (const Place* place : places_of(step)) {
    const Bytes counted =
        memory.count > 0 ? memory : default_memory_in(place->partition, step).value_or(memory);
    most = std::min({most, place->partition.max_time.value_or(kNever),
                     place->limits.most_time(size_of(step, counted)).value_or(kNever)});
  }
  return most;
}

}  // namespace weft::app
