#include "weft/cli/known_speeds.hpp"
#include "weft/cli/site.hpp"
#include "weft/cluster/commands.hpp"
#include "weft/coordinator/survey.hpp"
#include "weft/os/host.hpp"

namespace weft::cli {
namespace {

class SlurmSite : public Site {
 public:
  SlurmSite(slurm::Allocation allocation, const std::optional<Platform>& stated)
      : allocation_(std::move(allocation)), measures_(!stated) {
    platform_ = allocation_.platform();
    if (stated) {
      platform_ = as_stated(platform_, *stated, MissingNodes::refuse);
    } else {
      caveat_ = recall_speeds(allocation_.cluster, platform_);
    }
  }

  std::string job_id() const override { return allocation_.job_id; }
  std::string description() const override { return "job " + allocation_.job_id; }

  Launch launch() const override {
    const os::Arguments agent{os::this_program(), "agent", "--scratch=" + slurm::setting("TmpFS")};
    const auto command_for = [agent, all = allocation_.nodes](const std::vector<NodeId>& nodes) {
      std::vector<std::string> names;
      names.reserve(nodes.size());
      for (const NodeId node : nodes) names.push_back(all[index_of(node)]);
      return slurm::Allocation::once_on_each_of(names, agent);
    };
    return {allocation_.nodes, command_for, false};
  }

  /// It always measures: a node's speed changes with its neighbours, and a job has already waited longer than
  /// this.
  void survey(Fleet& fleet, bool afresh) override {
    apply_hellos(fleet, platform_);
    if (!measures_) return;
    measure_speeds(fleet, platform_);
    const PerNode<std::optional<Connection>> interfaces = measure_interfaces(fleet, platform_);
    NodeMemory memory(allocation_.cluster);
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
};

}  // namespace

std::unique_ptr<Site> slurm_site(slurm::Allocation allocation, const std::optional<Platform>& stated) {
  return std::make_unique<SlurmSite>(std::move(allocation), stated);
}

}  // namespace weft::cli
