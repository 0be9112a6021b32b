#include "app/sites/slurm_site.hpp"

#include <fmt/format.h>

#include "app/planning/known_speeds.hpp"
#include "app/sites/agent_grant.hpp"
#include "app/sites/site_ports.hpp"
#include "app/sites/usable_nodes.hpp"
#include "base/hostlist.hpp"
#include "base/os/host.hpp"
#include "runtime/fleet/probe.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/partition.hpp"
#include "slurm/commands/step_tools.hpp"
#include "slurm/commands/step_variables.hpp"
#include "weft/formats/formats.hpp"

namespace weft::app {

SlurmSite::SlurmSite(slurm::Allocation allocation, const std::optional<Platform>& stated,
                     os::Path weft_program, Observer& observer)
    : allocation_(std::move(allocation)),
      grant_(allocation_.read_grant()),
      weft_program_(std::move(weft_program)),
      observer_(&observer),
      measures_(!stated) {
  platform_ = allocation_.platform(grant_);
  platform_.set_missing_tariffs(
      slurm::Partition::read(os::variable("SLURM_JOB_PARTITION").value_or("")).tariff);
  if (stated) {
    platform_ = as_stated(platform_, *stated, MissingNodes::refuse);
  } else {
    caveat_ = recall_speeds(allocation_.cluster, platform_, observer);
  }
}

void SlurmSite::recall_platform(const Run& run) {
  const os::Path file = run.folder->platform();
  platform_ = as_stated(platform_, parse_platform(os::read_file(file), file), MissingNodes::leave_out);
  std::vector<NodeId> kept;
  for (const NodeId node : platform_.nodes.ids()) {
    const auto past = std::ranges::find(run.past->nodes, platform_.nodes[node].name, &NodeStatus::name);
    if (past == run.past->nodes.end() || !past->is_former) kept.push_back(node);
  }
  platform_ = platform_.subset(kept);
  std::erase_if(allocation_.nodes, [&](const std::string& name) { return !platform_.find(name); });
}

std::unique_ptr<Fleet> SlurmSite::start_fleet(Run run) {
  if (run.handover != nullptr && run.handover->has_tasks()) recall_platform(run);
  run.places.set_tools_folder(slurm::write_step_tools(run.folder->tools(), grant_));
  for (const std::string& entry : slurm::srun_variables_for_tasks(os::environment()))
    run.places.add_srun_variables(entry);
  return AgentSite::start_fleet(std::move(run));
}

Launch SlurmSite::launch() const {
  const os::Arguments agent = agent_command_for(weft_program_, grant_);
  const auto command_for = [agent, grant = grant_,
                            all = allocation_.nodes](const std::vector<NodeId>& nodes) {
    std::vector<std::string> names;
    names.reserve(nodes.size());
    for (const NodeId node : nodes) names.push_back(all[index_of(node)]);
    return slurm::Allocation::once_on_each_of(names, agent, grant.gpu_flags_for(names));
  };
  std::set<std::string> with_gpus;
  for (const auto& [node, share] : grant_.shares) {
    if (share.gpus > 0) with_gpus.insert(node);
  }
  const auto give_back = [allocation = allocation_, observer = observer_,
                          kept = allocation_.nodes](const std::vector<NodeId>& nodes) mutable {
    for (const NodeId node : nodes) std::erase(kept, allocation.nodes[index_of(node)]);
    try {
      allocation.shrink_to(kept);
    } catch (const std::runtime_error& refusal) {
      observer->on_notice(fmt::format("Slurm did not take the spare nodes back: {}", refusal.what()));
    }
  };
  const auto on_slow_start = [observer = observer_](const std::vector<std::string>& nodes) {
    observer->on_notice(
        fmt::format("waiting for Slurm to start the agents on {}; a prolog may be running there",
                    compress_hostlist(nodes)));
  };
  return {.nodes = allocation_.nodes,
          .command_for = command_for,
          .is_local = false,
          .with_gpus = with_gpus,
          .give_back = give_back,
          .ports = site_ports(),
          .on_slow_start = on_slow_start};
}

bool SlurmSite::accept(std::unique_ptr<Fleet>& fleet, const Run& run) {
  const UsableNodes usable = nodes_to_keep(*fleet, platform_, run, *observer_);
  if (usable.nodes.size() == fleet->size()) return true;
  fleet.reset();
  platform_ = platform_.subset(usable.nodes);
  std::erase_if(allocation_.nodes, [&](const std::string& name) { return !platform_.find(name); });
  try {
    allocation_.shrink_to(allocation_.nodes);
  } catch (const std::runtime_error& refusal) {
    const std::string text = fmt::format("Slurm did not take the nodes back: {}", refusal.what());
    if (!usable.others_may_be_down) throw std::runtime_error(text);
    observer_->on_notice(text);
  }
  return false;
}

void SlurmSite::probe(Fleet& fleet, bool afresh) {
  apply_hellos(fleet, platform_);
  if (!measures_) return;
  measure_speeds(fleet, platform_);
  const PerNode<std::optional<Connection>> interfaces = measure_interfaces(fleet, platform_);
  ProbeCache cache(allocation_.cluster);
  if (!afresh) cache.ignore_transient_slowness(platform_);
  PerNode<Connection> connections;
  for (const NodeId node : fleet.nodes()) {
    if (fleet.is_up(node)) cache.note(platform_.nodes[node].name, platform_.nodes[node], interfaces[node]);
    connections.add(interfaces[node].value_or(platform_.network));
  }
  platform_.connect(connections);
  save_or_warn(cache, *observer_);
}

}  // namespace weft::app
