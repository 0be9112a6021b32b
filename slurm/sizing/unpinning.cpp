#include "slurm/sizing/unpinning.hpp"

#include <algorithm>

#include "planner/model/needs.hpp"
#include "slurm/sizing/node_lists.hpp"

namespace weft::slurm {
namespace {

/// Gives the hourly price of that part of the node.
double price_for(Node node, const Resources& part) {
  node.capacity = part;
  return node.price_per_hour();
}

}  // namespace

AllocationOption unpinned(const SizingProblem& problem, AllocationOption option) {
  // Equal nodes never measure quite the same.
  constexpr double kAsFast = 0.85;
  const Platform& all = problem.candidates().platform;
  const PerNode<Node>& chosen = option.platform.nodes;
  const auto is_as_good = [&](const Node& node) {
    return std::ranges::any_of(chosen, [&](const Node& one) {
      const bool is_as_cheap = price_for(node, one.capacity) <= one.price_per_hour() &&
                               node.billing <= one.billing && node.failures_per_hour <= one.failures_per_hour;
      return (is_as_cheap || !problem.request().objectives.any()) && node.speed >= one.speed * kAsFast &&
             node.capacity.covers(one.capacity) &&
             std::ranges::all_of(problem.demands(), [&](const Step* step) {
               return can_hold(node, *step) || !can_hold(one, *step);
             });
    });
  };
  std::vector<NodeId> allowed;
  std::vector<std::string> unwanted;
  for (const NodeId node : most_capable_first(all)) {
    // The user's own --exclude takes the place of ours.
    if (is_as_good(all.nodes[node]) || !problem.request().excluded_nodes.empty()) {
      allowed.push_back(node);
    } else {
      unwanted.push_back(all.nodes[node].name);
    }
  }
  const bool has_choice = allowed.size() > chosen.size();
  if (has_choice &&
      !std::ranges::all_of(allowed, [&](NodeId node) { return problem.can_run_every_task(all.nodes[node]); }))
    return option;

  option.is_pinned = false;
  std::ranges::sort(unwanted);
  option.unwanted = std::move(unwanted);
  if (!has_choice) return option;
  const bool is_whole = std::ranges::count(option.size_flags, "--exclusive") > 0;
  const Resources each = least_capacity_in(option.platform);
  option.platform = in_order_of(all, all.subset({allowed.end() - std::ssize(chosen), allowed.end()}));
  for (Node& node : option.platform.nodes)
    node.capacity = is_whole ? node.capacity : least_of(node.capacity, each);
  option.makespan = problem.quick_plan(option.platform).makespan;
  return option;
}

}  // namespace weft::slurm
