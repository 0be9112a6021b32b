#include "app/sites/local_site.hpp"

#include <fmt/core.h>

#include "agent/probe/topology.hpp"
#include "app/planning/known_speeds.hpp"
#include "base/os/host.hpp"
#include "base/text.hpp"
#include "runtime/fleet/probe.hpp"
#include "slurm/commands/step_tools.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {
namespace {

std::vector<std::string> visible_gpus() {
  return split(os::variable("CUDA_VISIBLE_DEVICES").value_or(""), ',');
}

Platform this_machine(const LocalAgents& local) {
  const agent::Topology topology;
  const int agents = local.agents.value_or(1);
  const int cores = local.cores_each.value_or(std::max(static_cast<int>(topology.cpus().size()) / agents, 1));
  Platform platform;
  for (int agent = 1; agent <= agents; ++agent) {
    platform.nodes.add({.name = agents == 1 ? os::host_name() : fmt::format("local{}", agent),
                        .capacity = {cores, Bytes{topology.memory_bytes() / agents},
                                     static_cast<int>(visible_gpus().size()) / agents}});
  }
  return platform;
}

Platform emulated_here(const Platform& stated, const LocalAgents& local) {
  const std::size_t agents = local.agents ? *local.agents : stated.nodes.size();
  if (agents > std::min<std::size_t>(stated.nodes.size(), LocalAgents::kMost)) {
    throw InputError(fmt::format("cannot start {} for a platform of {}; give --agents up to {}",
                                 counted(agents, "agent"), counted(stated.nodes.size(), "node"),
                                 std::min<std::size_t>(stated.nodes.size(), LocalAgents::kMost)));
  }
  std::vector<NodeId> first;
  for (const NodeId node : IdRange<NodeId>(agents)) first.push_back(node);
  Platform platform = stated.subset(first);
  for (Node& node : platform.nodes) node.capacity.cores = local.cores_each.value_or(node.capacity.cores);
  return platform;
}

}  // namespace

LocalSite::LocalSite(const LocalAgents& local, const std::optional<Platform>& stated, os::Path weft_program,
                     Observer& observer)
    : weft_program_(std::move(weft_program)), observer_(&observer), measures_(!stated) {
  platform_ = stated ? emulated_here(*stated, local) : this_machine(local);
  if (stated) return;
  apply_cache();
  if (!cache_.knows(host_))
    caveat_ = "this machine has not been measured, so its speed is taken as 1; weft probe measures it";
}

std::unique_ptr<Fleet> LocalSite::start_fleet(Run run) {
  const auto is_script = [](const Step& step) { return static_cast<bool>(step.batch); };
  if (!os::variable("SLURM_JOB_ID") &&
      (!run.workflow->expansions.empty() || std::ranges::any_of(run.workflow->steps, is_script)))
    run.places.set_script_tools_folder(slurm::write_tools_without_job(run.folder->tools()));
  return AgentSite::start_fleet(std::move(run));
}

Launch LocalSite::launch() const {
  Launch launch{.command_for = [nodes = platform_.nodes,
                                program = weft_program_](const std::vector<NodeId>& one) -> os::Arguments {
    const Node& node = nodes[one.front()];
    // A platform file may list more GPUs than this machine has.
    const std::vector<std::string> visible = visible_gpus();
    os::Arguments command{program, "agent", "--node=" + node.name,
                          fmt::format("--cores={}", node.capacity.cores)};
    std::size_t next = 0;
    for (const NodeId before : IdRange<NodeId>(index_of(one.front()))) next += nodes[before].capacity.gpus;
    for (int count = 0; count < node.capacity.gpus; ++count, ++next)
      command.push_back("--gpu=" + (next < visible.size() ? visible[next] : std::to_string(next)));
    return command;
  }};
  for (const Node& node : platform_.nodes) launch.nodes.push_back(node.name);
  // A node's agent has already left when it is given back, so nothing remains to be done.
  launch.give_back = [](const std::vector<NodeId>&) {};
  return launch;
}

void LocalSite::probe(Fleet& fleet, bool afresh) {
  if (!measures_) return;
  apply_hellos(fleet, platform_);
  const bool is_recent = !afresh && cache_.knows(host_) && cache_.age() < std::chrono::hours(24);
  if (is_recent && (fleet.size() == 1 || cache_.interface_of(host_))) return;
  const std::optional<double> speed =
      is_recent ? platform_.nodes[NodeId{0}].speed
                : measure_shared_speed(fleet, static_cast<int>(agent::Topology().cpus().size()), !afresh);
  if (!speed) return;
  cache_.note(host_, {.speed = *speed}, measure_shared_link(fleet, !afresh));
  save_or_warn(cache_, *observer_);
  apply_cache();
}

void LocalSite::apply_cache() {
  for (Node& node : platform_.nodes) node.speed = cache_.speed_of(host_).value_or(1);
  platform_.network = cache_.interface_of(host_).value_or(platform_.network);
}

}  // namespace weft::app
