#include "slurm/sizing/unpinning.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "base/hostlist.hpp"
#include "planner/model/needs.hpp"
#include "slurm/sizing/node_lists.hpp"

namespace weft::slurm {
namespace {

// Equal nodes never measure quite the same.
constexpr double kAsFast = 0.85;

/// Gives the hourly price of that part of the node.
double price_for(Node node, const Resources& part) {
  node.capacity = part;
  return node.price_per_hour();
}

/// Says whether `node` could take the place of `one`, which has what the job would get of a chosen node.
bool is_as_good_as(const SizingProblem& problem, const Node& node, const Node& one) {
  const bool is_as_cheap = price_for(node, one.capacity) <= one.price_per_hour() &&
                           node.billing <= one.billing && node.failures_per_hour <= one.failures_per_hour;
  return (is_as_cheap || !problem.request().objectives.any()) && node.speed >= one.speed * kAsFast &&
         node.capacity.covers(one.capacity) && std::ranges::all_of(problem.demands(), [&](const Step* step) {
           return can_hold(node, *step) || !can_hold(one, *step);
         });
}

using Names = std::vector<std::string>;

/// The nodes that could take the place of each chosen one.
struct Equals {
  Equals(const Platform& all, const Platform& chosen,
         const std::function<bool(const Node& node, const Node& one)>& can_replace) {
    for (const Node& one : chosen.nodes) {
      Names& names = of.emplace_back(one.name, Names{}).second;
      for (const Node& node : all.nodes) {
        if (node.name == one.name || can_replace(node, one)) names.push_back(node.name);
      }
      of_any.insert(names.begin(), names.end());
    }
  }

  Pin naming_all() const {
    Pin pin;
    for (const auto& [name, equals] : of) pin.named.push_back(name);
    return pin;
  }

  std::vector<std::pair<std::string, Names>> of;
  std::set<std::string> of_any;
};

struct Freedom {
  /// Slurm may choose at once, and not only once the job has had to wait.
  bool from_the_start = true;
  /// The workflow can run on any choice among the equals.
  bool in_any_mix = true;
};

Pin loosest_pin(const Equals& equals, const Names& members, const Request& request, Freedom freedom) {
  if (equals.of_any.size() == equals.of.size()) return equals.naming_all();
  Pin pin;
  std::ranges::copy_if(members, std::back_inserter(pin.excluded), [&](const std::string& name) {
    return !equals.of_any.contains(name) && !request.excluded_nodes.contains(name);
  });
  // The user's own --exclude takes the place of ours.
  if (!request.excluded_nodes.empty() && !std::exchange(pin.excluded, {}).empty()) freedom = {false, false};
  // Of a range such as -N1-4, only the names say how many nodes the plan has.
  if (request.min_nodes != request.max_nodes) freedom.from_the_start = false;
  std::set<std::string> kinds;
  bool has_spare = false;
  for (const auto& [name, names] : equals.of) {
    if (freedom.from_the_start && names.size() == equals.of_any.size()) continue;
    pin.named.push_back(name);
    kinds.insert(compress_hostlist(names));
    has_spare |= std::ranges::any_of(names, [&](const std::string& other) {
      return std::ranges::count(equals.of | std::views::keys, other) == 0;
    });
  }
  if (has_spare)
    pin.fallback =
        freedom.in_any_mix ? Names{std::string(Pin::kAnyNodes)} : Names(kinds.begin(), kinds.end());
  return pin;
}

}  // namespace

Pin pin_for(const SizingProblem& problem, const Platform& chosen) {
  const Platform& all = problem.candidates().platform;
  std::set<std::string> with_gpus;
  for (const Node& node : all.nodes) {
    if (node.capacity.gpus > 0) with_gpus.insert(node.name);
  }
  const Request& request = problem.request();
  const Equals equals(all, chosen, [&](const Node& node, const Node& one) {
    // A saved plan holds only for its own nodes, and GPU nodes are left to those who need them.
    return request.planned_nodes.empty() && (node.capacity.gpus == 0 || with_gpus.contains(one.name)) &&
           is_as_good_as(problem, node, one);
  });
  const bool in_any_mix = std::ranges::all_of(all.nodes, [&](const Node& node) {
    return !equals.of_any.contains(node.name) || problem.can_run_every_task(node);
  });
  // A deadline or a budget was checked for the very nodes that were chosen.
  return loosest_pin(equals, problem.candidates().members, request, {!request.objectives.any(), in_any_mix});
}

Pin pin_among_alike(const Platform& all, const std::vector<std::string>& members, const Platform& chosen,
                    const Request& request) {
  const Equals equals(all, chosen, [](const Node& node, const Node& one) {
    return node.capacity.covers(one.capacity) && one.capacity.covers(node.capacity) &&
           node.features == one.features && node.supplies == one.supplies &&
           node.speed * kAsFast <= one.speed;
  });
  return loosest_pin(equals, members, request, {});
}

AllocationOption unpinned(const SizingProblem& problem, AllocationOption option) {
  const Request& request = problem.request();
  // The user's own --exclude takes the place of ours, so only a pin keeps the job off the cloud's nodes.
  if (!request.excluded_nodes.empty() && !option.avoided.empty() && request.leeway.pins) return option;
  const Platform& all = problem.candidates().platform;
  const PerNode<Node>& chosen = option.platform.nodes;
  const auto is_as_good = [&](const Node& node) {
    return std::ranges::any_of(chosen, [&](const Node& one) { return is_as_good_as(problem, node, one); });
  };
  std::vector<NodeId> allowed;
  std::vector<std::string> unwanted;
  for (const NodeId node : most_capable_first(all)) {
    if (option.avoided.contains(all.nodes[node].name)) continue;
    if (is_as_good(all.nodes[node]) || !request.excluded_nodes.empty()) {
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
