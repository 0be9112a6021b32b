#include "app/sites/cluster_description.hpp"

#include "app/planning/known_speeds.hpp"
#include "base/os/host.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/node_records.hpp"
#include "slurm/commands/partition.hpp"
#include "slurm/commands/site_files.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

ClusterInfo describe_this_cluster(Observer& observer) {
  if (!slurm::is_configured())
    throw InputError(os::host_name() + " is not part of a Slurm cluster; name a login node with --host");
  ClusterInfo cluster{.name = slurm::setting("ClusterName")};
  for (const slurm::Partition& partition : slurm::Partition::read_all())
    cluster.partitions.push_back(
        {partition.name, partition.is_default, partition.state, partition.max_time, partition.max_nodes});
  const ProbeCache measured = known_nodes(cluster.name, observer);
  std::map<std::string, std::size_t> places;
  for (const slurm::NodeRecord& record : slurm::read_node_records()) {
    const auto [place, is_new] = places.emplace(record.node.name, cluster.nodes.size());
    if (is_new)
      cluster.nodes.push_back({record.node.name,
                               {},
                               record.state,
                               record.is_usable(),
                               record.node.capacity,
                               record.is_usable() ? record.free.cores : 0,
                               record.node.features,
                               measured.speed_of(record.node.name)});
    cluster.nodes[place->second].partitions.push_back(record.partition);
  }
  return cluster;
}

std::optional<client::RecipeFile> recipe_on_this_cluster(const std::string& name) {
  return client::find_recipe_here(name, slurm::site_folder() / "weft-recipes");
}

}  // namespace weft::app
