#include "weft/cluster/node_choice.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "weft/model/input_error.hpp"
#include "weft/model/limits.hpp"
#include "weft/model/suggest.hpp"
#include "weft/schedulers/planner.hpp"

namespace weft::slurm {
namespace {

using NodeIds = std::vector<NodeId>;

void add_once(NodeIds& nodes, NodeId node) {
  if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
}

void fill_up(NodeIds& nodes, const NodeIds& from, std::size_t count) {
  for (const NodeId node : from) {
    if (nodes.size() < count) add_once(nodes, node);
  }
}

std::vector<NodeRecord> in_partition(const std::vector<NodeRecord>& records, const std::string& name) {
  std::vector<NodeRecord> members;
  std::vector<std::string_view> partitions;
  for (const NodeRecord& record : records) {
    if (name.empty() ? record.in_default_partition : record.partition == name) members.push_back(record);
    if (std::ranges::count(partitions, record.partition) == 0) partitions.push_back(record.partition);
  }
  if (members.empty()) {
    throw InputError((name.empty() ? "the cluster has no default partition, so give -p"
                                   : "no partition is named '" + name + "'") +
                     suggestion_or_choices(name, partitions));
  }
  return members;
}

NodeIds required_by(const Request& request, const Candidates& candidates) {
  NodeIds nodes;
  for (const std::string& name : request.required_nodes) {
    const auto node = candidates.platform.find(name);
    if (!node) {
      throw InputError(
          fmt::format("--nodelist: {} is not a node of partition '{}' that meets the other flags", name,
                      candidates.partition));
    }
    add_once(nodes, *node);
  }
  return nodes;
}

NodeIds most_capable_first(const Platform& platform) {
  NodeIds nodes;
  for (const NodeId node : platform.nodes.ids()) nodes.push_back(node);
  std::ranges::stable_sort(nodes, std::greater(), [&](NodeId node) {
    return platform.nodes[node].speed * platform.nodes[node].capacity.cores;
  });
  return nodes;
}

/// Adds a node for each task that the chosen ones cannot hold, such as one with much memory.
void cover_needs(NodeIds& chosen, const NodeIds& ranked, const Workflow& workflow, const Platform& platform) {
  std::vector<Resources> needs;
  for (const Step& step : workflow.steps) needs.push_back(step.needs);
  // The largest first, since a node for those often holds the rest.
  std::ranges::sort(needs, std::greater(),
                    [](const Resources& need) { return std::pair(need.memory, need.cores); });
  for (const Resources& need : needs) {
    const auto holds = [&](NodeId node) { return platform.nodes[node].capacity.covers(need); };
    if (std::ranges::none_of(chosen, holds)) chosen.push_back(*std::ranges::find_if(ranked, holds));
  }
}

/// Slurm spreads --ntasks as it likes. For the prediction, take it to fill the best nodes first.
void limit_total_cores(Platform& platform, int total) {
  NodeIds kept;
  for (const NodeId node : most_capable_first(platform)) {
    int& cores = platform.nodes[node].capacity.cores;
    cores = std::min(cores, total);
    total -= cores;
    if (cores > 0) kept.push_back(node);
  }
  platform = platform.subset(kept);
}

std::size_t most_nodes_for(const Request& request, const Candidates& candidates) {
  const std::size_t available = std::min(candidates.partition_max_nodes, candidates.platform.nodes.size());
  if (request.min_nodes > available) {
    throw InputError(fmt::format("--nodes asks for more than the {} that a job can have in partition '{}'",
                                 counted(available, "node"), candidates.partition));
  }
  const std::size_t unasked =
      request.required_nodes.empty() ? kDefaultMaxNodes : request.required_nodes.size();
  return std::min(available, request.max_nodes.value_or(unasked));
}

}  // namespace

Candidates::Candidates(const std::vector<NodeRecord>& records, const Request& request) {
  std::vector<NodeRecord> members = in_partition(records, request.partition);
  partition = members.front().partition;
  partition_max_nodes = members.front().partition_max_nodes;
  std::ranges::stable_partition(members, &NodeRecord::is_idle);
  for (NodeRecord& record : members) {
    const auto share = request.share_of(record.node);
    const bool is_named = std::ranges::count(request.required_nodes, record.node.name) > 0;
    const bool is_open = record.is_usable() || request.unfollowed_flag == "reservation";
    if (!share || !request.admits(record.node) || request.excluded_nodes.contains(record.node.name)) continue;
    if (!is_named && (!is_open || platform.nodes.size() >= limits::kNodes)) continue;
    // How --ntasks falls on the nodes is not known, so any of a node's cores may be the job's.
    const int cores = request.total_cores ? record.node.capacity.cores : share->cores;
    record.node.capacity = {cores, share->memory};
    platform.nodes.add(std::move(record.node));
  }
  if (platform.nodes.empty()) {
    throw InputError(fmt::format("no node of partition '{}' is up and meets the sbatch flags", partition));
  }
}

NodeChoice choose_nodes(const Workflow& workflow, const Candidates& candidates, const Request& request,
                        std::string_view algorithm) {
  const Platform& all = candidates.platform;
  require_needs_met(workflow, all);
  const NodeIds required = required_by(request, candidates);
  const NodeIds ranked = most_capable_first(all);
  const std::size_t most = std::max(most_nodes_for(request, candidates), required.size());
  NodeIds offered = required;
  cover_needs(offered, ranked, workflow, all);
  offered.resize(std::min(offered.size(), most));
  fill_up(offered, ranked, most);

  Platform platform = all.subset(offered);
  if (request.total_cores && !request.takes_whole_nodes()) limit_total_cores(platform, *request.total_cores);
  Plan plan = make_plan(Costs(workflow, platform, CostModel::real), algorithm);

  PerNode<bool> used(platform.nodes.size());
  for (const Slot& slot : plan.schedule) used[slot.node] = true;
  NodeIds kept;
  NodeIds spare;
  for (const NodeId node : platform.nodes.ids()) {
    const bool is_required = std::ranges::count(request.required_nodes, platform.nodes[node].name) > 0;
    (used[node] || is_required ? kept : spare).push_back(node);
  }
  fill_up(kept, spare, request.min_nodes.value_or(1));
  // Short numbers before long, so that node9 comes before node10.
  std::ranges::sort(kept, {}, [&](NodeId node) {
    return std::pair(platform.nodes[node].name.size(), platform.nodes[node].name);
  });
  return {platform.subset(kept), plan.makespan, plan.algorithm, plan.caveats};
}

}  // namespace weft::slurm
