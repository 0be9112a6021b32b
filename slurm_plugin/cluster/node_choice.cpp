#include "weft/cluster/node_choice.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "weft/model/input_error.hpp"
#include "weft/model/needs.hpp"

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

NodeIds required_by(const Request& request, const Candidates& candidates) {
  NodeIds nodes;
  for (const std::string& name : request.required_nodes) {
    const auto node = candidates.platform.find(name);
    if (!node) {
      throw InputError(
          fmt::format("--nodelist: {} is not in partition '{}'", name, candidates.partition.name));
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
  std::vector<const Step*> steps;
  for (const Step& step : workflow.steps) steps.push_back(&step);
  // The largest first, since a node for those often holds the rest.
  std::ranges::stable_sort(steps, std::greater(),
                           [](const Step* step) { return std::pair(step->needs.memory, step->needs.cores); });
  for (const Step* step : steps) {
    const auto holds = [&](NodeId node) { return can_hold(platform.nodes[node], *step); };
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

std::size_t fewest_nodes_for(const Request& request, const Candidates& candidates) {
  return request.min_nodes.value_or(candidates.partition.min_nodes);
}

std::size_t most_nodes_for(const Request& request, const Candidates& candidates) {
  const std::size_t count = candidates.platform.nodes.size();
  const std::size_t available = std::min(candidates.partition.max_nodes.value_or(count), count);
  const std::size_t fewest = fewest_nodes_for(request, candidates);
  if (fewest > available) {
    throw InputError(fmt::format("the job needs more than the {} that it can have in partition '{}'",
                                 counted(available, "node"), candidates.partition.name));
  }
  const std::size_t unasked =
      request.required_nodes.empty() ? kDefaultMaxNodes : request.required_nodes.size();
  return std::clamp(request.max_nodes.value_or(unasked), fewest, available);
}

/// Equal nodes never measure quite the same, and that must not make a job wait while a twin is idle.
Platform with_busy_nodes_slowed(const Candidates& candidates) {
  constexpr double kWorthWaitingFor = 1.15;
  Platform platform = candidates.platform;
  for (Node& node : platform.nodes) {
    if (candidates.busy.contains(node.name)) node.speed /= kWorthWaitingFor;
  }
  return platform;
}

/// The nodes that the plan uses, and any more that the job must have.
Platform used_by(const Plan& plan, const Platform& platform, const Candidates& candidates,
                 const Request& request) {
  PerNode<bool> used(platform.nodes.size());
  for (const Slot& slot : plan.schedule) used[slot.node] = true;
  NodeIds kept;
  NodeIds spare;
  for (const NodeId node : platform.nodes.ids()) {
    const bool is_required = std::ranges::count(request.required_nodes, platform.nodes[node].name) > 0;
    (used[node] || is_required ? kept : spare).push_back(node);
  }
  fill_up(kept, spare, fewest_nodes_for(request, candidates));
  // Short numbers before long, so that node9 comes before node10.
  std::ranges::sort(kept, {}, [&](NodeId node) {
    return std::pair(platform.nodes[node].name.size(), platform.nodes[node].name);
  });
  return platform.subset(kept);
}

NodeChoice choose_among(const Workflow& workflow, const Candidates& candidates, const Request& request,
                        const PlanOptions& options) {
  const Platform all = with_busy_nodes_slowed(candidates);
  require_needs_met(workflow, all);
  const NodeIds ranked = most_capable_first(all);
  NodeIds offered = required_by(request, candidates);
  const std::size_t most = std::max(most_nodes_for(request, candidates), offered.size());
  cover_needs(offered, ranked, workflow, all);
  offered.resize(std::min(offered.size(), most));
  fill_up(offered, ranked, most);

  Platform platform = all.subset(offered);
  if (request.total_cores && request.cores_per_node) limit_total_cores(platform, *request.total_cores);
  // The search would scatter tasks that have time to spare over nodes that the job does not need.
  const PlanOptions without_search{.algorithm = options.algorithm, .evaluations = 0};
  platform = used_by(make_plan(Costs(workflow, platform), without_search), platform, candidates, request);

  for (Node& node : platform.nodes)
    node.speed = std::ranges::find(candidates.platform.nodes, node.name, &Node::name)->speed;
  const Plan plan = predict(Costs(workflow, platform), options);
  platform = used_by(plan, platform, candidates, request);
  return {.partition = candidates.partition,
          .size_flags = candidates.size_flags,
          .platform = std::move(platform),
          .makespan = plan.makespan,
          .range = plan.range,
          .basis = plan.basis,
          .algorithm = plan.algorithm,
          .caveats = plan.caveats};
}

}  // namespace

NodeChoice choose_nodes(const Workflow& workflow, const Candidates& candidates, const Request& request,
                        const PlanOptions& options) try {
  return choose_among(workflow, candidates, request, options);
} catch (const FileError& unmet) {
  throw FileError(
      fmt::format("{}\nweft: that counts only the nodes of partition '{}' that are up, and of each only what "
                  "the job would get; see its -c, -n, --mem, -C and -x",
                  unmet.what(), candidates.partition.name));
}

}  // namespace weft::slurm
