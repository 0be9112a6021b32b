#include "client/recipes/study_nodes.hpp"

#include <set>

#include <fmt/core.h>

#include "base/hostlist.hpp"
#include "base/suggest.hpp"
#include "weft/base/input_error.hpp"
#include "weft/model/workflow/constraint.hpp"

namespace weft::client {
namespace {

using Group = std::vector<const NodeInfo*>;

/// If the recipe names no size, the number of cores doubles from 1 up to a whole node.
std::vector<Size> sizes_asked(const Recipe& recipe, int cores_of_node) {
  constexpr std::size_t kMostRuns = 1000;
  std::vector<int> cores = recipe.cores.empty() ? std::vector{1} : recipe.cores;
  while (recipe.cores.empty() && recipe.nodes.empty() && cores.back() < cores_of_node)
    cores.push_back(std::min(2 * cores.back(), cores_of_node));
  const std::vector<int> nodes = recipe.nodes.empty() ? std::vector{1} : recipe.nodes;
  if (nodes.size() * cores.size() * recipe.repeat > kMostRuns)
    throw InputError(fmt::format("a study may have {} runs at most", kMostRuns));
  std::set<Size> sizes;
  for (const int node_count : nodes) {
    for (const int core_count : cores) sizes.insert({node_count, core_count});
  }
  return {sizes.begin(), sizes.end()};
}

const PartitionInfo& partition_for(const ClusterInfo& cluster, const Recipe& recipe) {
  const std::string name = recipe.partition.empty() ? cluster.default_partition() : recipe.partition;
  std::vector<std::string_view> names;
  for (const PartitionInfo& partition : cluster.partitions) {
    if (partition.name == name) return partition;
    names.push_back(partition.name);
  }
  throw InputError((name.empty() ? "the cluster has no default partition, so name one"
                                 : "no partition is named '" + name + "'") +
                   suggestion_or_choices(name, names));
}

bool is_suitable(const NodeInfo& node, const Recipe& recipe) {
  const auto key = [&](const std::string& name, const char* otherwise) {
    return recipe.task_keys.contains(name) ? recipe.task_keys.at(name) : otherwise;
  };
  return node.is_usable &&
         node.capacity.covers({1, parse_memory(key("memory", "0")), std::stoi(key("gpus", "0"))}) &&
         (key("constraint", "").empty() || Constraint::parse(key("constraint", "")).admits(node.features));
}

/// Groups alike nodes, with the fastest first in each group. A node that was never measured is grouped by
/// Slurm's description alone.
std::vector<Group> kinds_among(Group nodes) {
  std::ranges::stable_sort(nodes, std::greater{}, [](const NodeInfo* node) { return node->speed; });
  std::vector<Group> kinds;
  for (const NodeInfo* node : nodes) {
    const auto kind = std::ranges::find_if(kinds, [&](const Group& known) {
      const NodeInfo& first = *known.front();
      return first.capacity.cores == node->capacity.cores && first.capacity.gpus == node->capacity.gpus &&
             first.features == node->features &&
             (!first.speed || !node->speed || are_alike_speeds(*first.speed, *node->speed));
    });
    (kind == kinds.end() ? kinds.emplace_back() : *kind).push_back(node);
  }
  return kinds;
}

/// A set of nodes that the study could use, and the sizes that fit on it.
struct Option {
  Option(Group among, bool of_one_kind, const std::vector<Size>& sizes, const PartitionInfo& partition)
      : nodes(std::move(among)), is_one_kind(of_one_kind) {
    const int cores = std::ranges::min(nodes, {}, [](const NodeInfo* node) {
                        return node->capacity.cores;
                      })->capacity.cores;
    const auto most_nodes =
        static_cast<int>(std::min(nodes.size(), partition.max_nodes.value_or(nodes.size())));
    for (const Size size : sizes) {
      if (size.cores > cores || size.nodes > most_nodes) continue;
      fitting.push_back(size);
      count = std::max(count, size.nodes);
    }
  }

  auto score() const {
    const bool can_start =
        std::ranges::count(nodes, "idle", [](const NodeInfo* node) { return node->state; }) >= count;
    return std::tuple(fitting.size(), is_one_kind, can_start, nodes.front()->speed);
  }

  Group nodes;
  bool is_one_kind;
  std::vector<Size> fitting;
  /// How many of the nodes the job asks for.
  int count = 0;
};

Option best_option(const Group& pool, const std::vector<Size>& sizes, const PartitionInfo& partition) {
  std::vector<Option> options;
  for (const Group& kind : kinds_among(pool)) {
    options.emplace_back(kind, true, sizes, partition);
    Group as_large = pool;
    std::erase_if(as_large,
                  [&](const NodeInfo* node) { return node->capacity.cores < kind.front()->capacity.cores; });
    options.emplace_back(std::move(as_large), false, sizes, partition);
  }
  return std::ranges::max(options, {}, &Option::score);
}

}  // namespace

StudyNodes study_nodes_on(const ClusterInfo& cluster, const Recipe& recipe) {
  const PartitionInfo& partition = partition_for(cluster, recipe);
  Group members;
  Group pool;
  int most_cores = 1;
  for (const NodeInfo& node : cluster.nodes) {
    if (std::ranges::count(node.partitions, partition.name) == 0) continue;
    members.push_back(&node);
    if (is_suitable(node, recipe))
      most_cores = std::max(most_cores, pool.emplace_back(&node)->capacity.cores);
  }
  if (pool.empty())
    throw InputError("no node of partition " + partition.name + " is up and has what the recipe needs");
  StudyNodes chosen{.asked = sizes_asked(recipe, most_cores)};
  const Option best = best_option(pool, chosen.asked, partition);
  if (best.fitting.empty())
    throw InputError(fmt::format("no size fits in partition {}, which has {} of up to {}", partition.name,
                                 counted(pool.size(), "usable node"), counted(most_cores, "core")));
  chosen.fitting = best.fitting;
  chosen.sbatch_flags = {"--exclusive", fmt::format("--nodes={}", best.count)};
  const std::set<const NodeInfo*> taken(best.nodes.begin(), best.nodes.end());
  std::vector<std::string> others;
  for (const NodeInfo* node : members) {
    if (!taken.contains(node)) others.push_back(node->name);
  }
  if (!others.empty()) chosen.sbatch_flags.push_back("--exclude=" + compress_hostlist(others));
  if (!best.is_one_kind)
    chosen.caveats.push_back(
        fmt::format("could not keep to one kind of node: partition {} has no {} alike that are large enough",
                    partition.name, best.count));
  return chosen;
}

StudyNodes study_nodes_here(int cores, const Recipe& recipe) {
  StudyNodes chosen{.asked = sizes_asked(recipe, cores)};
  chosen.fitting = chosen.asked;
  if (chosen.asked.back().nodes > 1)
    throw InputError("a size of several nodes takes Slurm, here or through --host");
  const int most = chosen.asked.back().cores;
  chosen.flags = {"--agents=1", fmt::format("--cores={}", most)};
  if (most > cores)
    chosen.caveats.push_back(
        fmt::format("this machine has {}, which the larger sizes had to share", counted(cores, "core")));
  return chosen;
}

}  // namespace weft::client
