#include "app/sites/site.hpp"

#include "app/workflow/input_files.hpp"
#include "base/limits.hpp"
#include "runtime/fleet/probe.hpp"

namespace weft::cli {

void LocalAgents::declare(Flags& flags) {
  flags.count("--agents", kMost, agents, "Start this many agents on this machine, even inside a Slurm job");
  flags.count("--cores", limits::kCores, cores,
              "Give each of them this many cores, oversubscribed if need be");
}

std::unique_ptr<LiveAgents> AgentSite::start(Run run) {
  Launch how = launch();
  for (const NodeStatus& node : run.past->nodes) {
    if (node.lost) how.doubtful.insert(node.name);
  }
  auto fleet = std::make_unique<Fleet>(std::move(how), run.places, run.options->timing(), *run.signals);
  probe(*fleet, false);
  return fleet;
}

std::unique_ptr<AgentSite> choose_site(const LocalAgents& local, const std::string& platform_file) {
  const auto stated = platform_file.empty() ? std::nullopt : std::optional(load_nodes(platform_file));
  auto allocation = local.agents == 0 && local.cores == 0 ? slurm::Allocation::around_us() : std::nullopt;
  return allocation ? slurm_site(std::move(*allocation), stated) : local_site(local, stated);
}

}  // namespace weft::cli
