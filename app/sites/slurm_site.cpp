#include <fmt/format.h>

#include "app/planning/known_speeds.hpp"
#include "app/sites/site.hpp"
#include "base/os/host.hpp"
#include "cli/console/console.hpp"
#include "runtime/fleet/probe.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/partition.hpp"
#include "slurm/commands/step_tools.hpp"

namespace weft::cli {
namespace {

class SlurmSite : public AgentSite {
 public:
  SlurmSite(slurm::Allocation allocation, const std::optional<Platform>& stated)
      : allocation_(std::move(allocation)), measures_(!stated) {
    platform_ = allocation_.platform();
    platform_.set_missing_tariffs(
        slurm::Partition::read(os::variable("SLURM_JOB_PARTITION").value_or("")).tariff);
    if (std::ranges::any_of(platform_.nodes, [](const Node& node) { return node.capacity.gpus > 0; }))
      gpus_ = allocation_.granted_gpus();
    for (Node& node : platform_.nodes) node.capacity.gpus = static_cast<int>(gpus_[node.name].size());
    if (stated) {
      platform_ = as_stated(platform_, *stated, MissingNodes::refuse);
    } else {
      caveat_ = recall_speeds(allocation_.cluster, platform_);
    }
  }

  std::string job_id() const override { return allocation_.job_id; }
  std::string description() const override { return "job " + allocation_.job_id; }

  std::unique_ptr<LiveAgents> start(Run run) override {
    run.places.set_tools_folder(slurm::write_step_tools(run.folder->tools(), allocation_));
    return AgentSite::start(std::move(run));
  }

  Launch launch() const override {
    os::Arguments agent{os::this_program(), "agent", "--scratch=" + slurm::setting("TmpFS")};
    for (const auto& [node, gpus] : gpus_) {
      if (!gpus.empty()) agent.push_back(fmt::format("--gpus={}={}", node, fmt::join(gpus, ",")));
    }
    const auto command_for = [agent, all = allocation_.nodes](const std::vector<NodeId>& nodes) {
      std::vector<std::string> names;
      names.reserve(nodes.size());
      for (const NodeId node : nodes) names.push_back(all[index_of(node)]);
      return slurm::Allocation::once_on_each_of(names, agent);
    };
    const auto give_back = [allocation = allocation_,
                            kept = allocation_.nodes](const std::vector<NodeId>& nodes) mutable {
      for (const NodeId node : nodes) std::erase(kept, allocation.nodes[index_of(node)]);
      try {
        allocation.shrink_to(kept);
      } catch (const std::runtime_error& refusal) {
        say(fmt::format("Slurm did not take the spare nodes back: {}", refusal.what()));
      }
    };
    return {
        .nodes = allocation_.nodes, .command_for = command_for, .is_local = false, .give_back = give_back};
  }

  /// It always measures: a node's speed changes with its neighbours, and a job has already waited longer than
  /// this.
  void probe(Fleet& fleet, bool afresh) override {
    apply_hellos(fleet, platform_);
    if (!measures_) return;
    measure_speeds(fleet, platform_);
    const PerNode<std::optional<Connection>> interfaces = measure_interfaces(fleet, platform_);
    ProbeCache memory(allocation_.cluster);
    if (!afresh) memory.discount_passing_slowness(platform_);
    PerNode<Connection> connections;
    for (const NodeId node : fleet.nodes()) {
      if (fleet.is_up(node))
        memory.note(platform_.nodes[node].name, platform_.nodes[node].speed, interfaces[node]);
      connections.add(interfaces[node].value_or(platform_.network));
    }
    platform_.connect(connections);
    save_or_warn(memory);
  }

 private:
  slurm::Allocation allocation_;
  bool measures_;
  std::map<std::string, std::vector<std::string>> gpus_;
};

}  // namespace

std::unique_ptr<AgentSite> slurm_site(slurm::Allocation allocation, const std::optional<Platform>& stated) {
  return std::make_unique<SlurmSite>(std::move(allocation), stated);
}

}  // namespace weft::cli
