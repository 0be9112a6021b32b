#include "slurm/sizing/node_selection.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "planner/model/needs.hpp"
#include "slurm/sizing/node_lists.hpp"
#include "weft/base/input_error.hpp"

namespace weft::slurm {
namespace {

void add_once(std::vector<NodeId>& nodes, NodeId node) {
  if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
}

void fill_up(std::vector<NodeId>& nodes, const std::vector<NodeId>& from, std::size_t count) {
  for (const NodeId node : from) {
    if (nodes.size() < count) add_once(nodes, node);
  }
}

/// Slurm spreads --ntasks as it likes. The prediction assumes that it fills the best nodes first.
void limit_total_cores(Platform& platform, int total) {
  std::vector<NodeId> kept;
  for (const NodeId node : most_capable_first(platform)) {
    int& cores = platform.nodes[node].capacity.cores;
    cores = std::min(cores, total);
    total -= cores;
    if (cores > 0) kept.push_back(node);
  }
  platform = platform.subset(kept);
}

/// Keeps the fewest of the busiest nodes on which the plan is barely longer.
Platform without_needless_nodes(const SizingProblem& problem, const Platform& nodes) {
  if (problem.request().objectives.any() &&
      problem.quick_plan_cost(in_order_of(problem.candidates().platform, nodes)).releases_early)
    return nodes;
  const double barely_longer = problem.request().objectives.any() ? 1 : 1.03;
  const Plan plan = problem.quick_plan(nodes);
  PerNode<double> work(nodes.nodes.size());
  for (const TaskId task : plan.schedule.ids()) {
    for (const NodeId node : plan.schedule.nodes_of(task))
      work[node] += (plan.schedule[task].end - plan.schedule[task].start).count() * nodes.nodes[node].speed;
  }
  const std::vector<NodeId> ranked = best_first(nodes, [&](NodeId node) { return work[node]; });
  std::vector<NodeId> order = indispensable(problem, nodes, ranked);
  const std::size_t fewest = std::min(std::max(order.size(), problem.fewest_nodes()), ranked.size());
  fill_up(order, ranked, ranked.size());
  const auto first = [&](std::size_t count) {
    return nodes.subset({order.begin(), order.begin() + static_cast<std::ptrdiff_t>(count)});
  };
  const auto counts = std::views::iota(fewest, order.size());
  const auto enough = std::ranges::partition_point(counts, [&](std::size_t count) {
    return problem.quick_plan(first(count)).makespan > plan.makespan * barely_longer;
  });
  return first(enough == counts.end() ? order.size() : *enough);
}

}  // namespace

std::vector<NodeId> indispensable(const SizingProblem& problem, const Platform& nodes,
                                  const std::vector<NodeId>& ranked) {
  std::vector<NodeId> chosen;
  for (const std::string& name : problem.request().required_nodes) {
    const auto node = nodes.find(name);
    if (!node)
      throw InputError(
          fmt::format("--nodelist: {} is not in partition '{}'", name, problem.candidates().partition.name));
    add_once(chosen, *node);
  }
  for (const Step* step : problem.demands()) {
    const auto holds = [&](NodeId node) { return can_hold(nodes.nodes[node], *step); };
    for (auto node = ranked.begin();
         node != ranked.end() && std::ranges::count_if(chosen, holds) < step->nodes; ++node) {
      if (holds(*node)) add_once(chosen, *node);
    }
  }
  return chosen;
}

Selection plan_on(const SizingProblem& problem, const Platform& nodes) {
  const Platform& all = problem.candidates().platform;
  Platform platform = in_order_of(all, nodes);
  // The caller may have slowed some nodes, so that others are preferred.
  for (Node& node : platform.nodes) node.speed = std::ranges::find(all.nodes, node.name, &Node::name)->speed;
  Plan plan = problem.quick_plan(platform);
  return {std::move(platform), std::move(plan)};
}

Selection select_nodes(const SizingProblem& problem, Platform nodes, std::size_t most_nodes) {
  const Request& request = problem.request();
  require_needs_met(problem.workflow(), nodes);
  const std::vector<NodeId> ranked = most_capable_first(nodes);
  if (ranked.size() < problem.fewest_nodes())
    throw InputError(fmt::format("only {} can take the job", counted(ranked.size(), "node")));
  std::vector<NodeId> chosen = indispensable(problem, nodes, ranked);
  // The default limit on nodes gives way to what a task needs.
  const std::size_t most =
      request.max_nodes || !request.required_nodes.empty() ? most_nodes : std::max(most_nodes, chosen.size());
  chosen.resize(std::min(chosen.size(), std::max(most, request.required_nodes.size())));
  fill_up(chosen, ranked, std::max(most, problem.fewest_nodes()));
  nodes = nodes.subset(chosen);
  if (request.total_cores && request.cores_per_node) limit_total_cores(nodes, *request.total_cores);
  return plan_on(problem, without_needless_nodes(problem, nodes));
}

}  // namespace weft::slurm
