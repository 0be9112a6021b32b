#include "weft/cli/site.hpp"

#include <fmt/core.h>

#include "weft/agent/topology.hpp"
#include "weft/cli/console.hpp"
#include "weft/cli/input_files.hpp"
#include "weft/cli/known_speeds.hpp"
#include "weft/cluster/commands.hpp"
#include "weft/coordinator/survey.hpp"
#include "weft/model/input_error.hpp"
#include "weft/model/limits.hpp"
#include "weft/os/host.hpp"
#include "weft/store/node_memory.hpp"

namespace weft::cli {
namespace {

constexpr int kMostLocalAgents = 256;

NodeMemory memory_of_this_machine() { return NodeMemory("host-" + os::host_name()); }

Platform this_machine(const LocalAgents& local) {
  const Topology topology;
  const int agents = std::max(local.agents, 1);
  const int cores =
      local.cores > 0 ? local.cores : std::max(static_cast<int>(topology.cpus().size()) / agents, 1);
  Platform platform;
  for (int agent = 1; agent <= agents; ++agent) {
    platform.nodes.add({.name = agents == 1 ? os::host_name() : fmt::format("local{}", agent),
                        .capacity = {cores, Bytes{topology.memory_bytes() / agents}}});
  }
  return platform;
}

Platform acted_out_here(const Platform& stated, const LocalAgents& local) {
  const std::size_t agents = local.agents > 0 ? local.agents : stated.nodes.size();
  if (agents > std::min<std::size_t>(stated.nodes.size(), kMostLocalAgents)) {
    throw InputError(fmt::format("cannot start {} for a platform of {}; give --agents up to {}",
                                 counted(agents, "agent"), counted(stated.nodes.size(), "node"),
                                 std::min<std::size_t>(stated.nodes.size(), kMostLocalAgents)));
  }
  std::vector<NodeId> first;
  for (const NodeId node : IdRange<NodeId>(agents)) first.push_back(node);
  Platform platform = stated.subset(first);
  for (Node& node : platform.nodes) node.capacity.cores = local.cores > 0 ? local.cores : node.capacity.cores;
  return platform;
}

void save(const NodeMemory& memory) {
  try {
    memory.save();
  } catch (const std::system_error& failure) {
    say(fmt::format("the measurements will not be remembered: {}", failure.what()));
  }
}

}  // namespace

void LocalAgents::declare(Flags& flags) {
  flags.count("--agents", kMostLocalAgents, agents,
              "Start this many agents on this machine, even inside a Slurm job");
  flags.count("--cores", limits::kCores, cores,
              "Give each of them this many cores, oversubscribed if need be");
}

Site::Site(const LocalAgents& local, const std::string& platform_file) : stated_(!platform_file.empty()) {
  if (local.agents == 0 && local.cores == 0) allocation_ = slurm::Allocation::around_us();
  if (allocation_) {
    platform_ = allocation_->platform();
    if (stated_) platform_ = as_stated(platform_, read_platform(platform_file), MissingNodes::refuse);
  } else {
    platform_ = stated_ ? acted_out_here(read_platform(platform_file), local) : this_machine(local);
  }
  if (!stated_) recall();
}

void Site::recall() {
  if (allocation_) {
    caveat_ = recall_speeds(allocation_->cluster, platform_);
    return;
  }
  const NodeMemory memory = memory_of_this_machine();
  const auto speed = memory.speed_of(os::host_name());
  for (Node& node : platform_.nodes) node.speed = speed.value_or(1);
  caveat_ =
      speed ? "" : "this machine has not been measured, so its speed is taken as 1; weft probe measures it";
}

Launch Site::launch() const {
  Launch launch{.loopback_only = !allocation_};
  const std::string program = os::this_program();
  for (const Node& node : platform_.nodes) {
    launch.nodes.push_back(node.name);
    if (allocation_) continue;
    launch.commands.push_back(
        {program, "agent", "--node=" + node.name, fmt::format("--cores={}", node.capacity.cores)});
  }
  if (allocation_)
    launch.commands.push_back(
        allocation_->once_on_each_node({program, "agent", "--scratch=" + slurm::setting("TmpFS")}));
  return launch;
}

void Site::survey(Fleet& fleet, bool afresh) {
  if (allocation_ || !stated_) apply_hellos(fleet, platform_);
  if (stated_) return;
  NodeMemory memory = allocation_ ? NodeMemory(allocation_->cluster) : memory_of_this_machine();
  if (!allocation_ && !afresh && caveat_.empty() && memory.age() < std::chrono::hours(24)) return;

  const PerNode<double> speeds =
      allocation_ ? measure_speeds(fleet)
                  : PerNode<double>(fleet.size(),
                                    measure_shared_speed(fleet, static_cast<int>(Topology().cpus().size())));
  const PerNode<std::optional<Connection>> interfaces = measure_interfaces(fleet);
  PerNode<Connection> connections;
  for (const NodeId node : fleet.nodes()) {
    platform_.nodes[node].speed = speeds[node];
    connections.add(interfaces[node].value_or(platform_.network));
    memory.note(allocation_ ? platform_.nodes[node].name : os::host_name(), speeds[node], interfaces[node]);
  }
  platform_.connect(connections);
  caveat_.clear();
  save(memory);
}

}  // namespace weft::cli
