#include <set>

#include "planner/engine/elastic/elastic_planning.hpp"
#include "planner/engine/replanning/replanning.hpp"

namespace weft::engine {
namespace {

bool is_in_use(NodeId node, const ReplanInput& input) {
  return input.corrections.node_slowdowns[node] != Corrections::kOutOfUse;
}

/// The sets to try: the empty one, and several sizes of the nodes whose work now costs or risks the most.
std::set<std::vector<NodeId>> sets_to_exclude(const ReplanInput& input) {
  std::vector<NodeId> nodes;
  for (const NodeId node : input.costs->nodes()) {
    if (is_in_use(node, input)) nodes.push_back(node);
  }
  std::set<std::vector<NodeId>> sets{{}};
  const auto add_worst_by = [&](const auto& rate) {
    std::ranges::stable_sort(nodes, std::greater(), [&](NodeId id) {
      const Node& node = input.costs->platform().nodes[id];
      return rate(node) * input.corrections.node_slowdowns[id] / (node.speed * node.capacity.cores);
    });
    const std::ptrdiff_t all = std::ssize(nodes);
    for (const std::ptrdiff_t count : {std::ptrdiff_t{1}, all / 4, all / 2, all * 3 / 4, all - 1}) {
      std::vector<NodeId> worst(nodes.begin(), nodes.begin() + (count > 0 && count < all ? count : 0));
      std::ranges::sort(worst);
      sets.insert(std::move(worst));
    }
  };
  add_worst_by([](const Node& node) { return node.price_per_hour(); });
  if (input.plan_cost.objectives.min_reliability)
    add_worst_by([](const Node& node) { return node.failures_per_hour; });
  sets.erase(input.plan_cost.excluded);
  return sets;
}

/// An excluded node may soon be given back for good, so a change must pay off even if the estimates are
/// wrong.
Score with_margin(const Score& score, const ReplanInput& input) {
  constexpr double kWorthChanging = 1.05;
  const double doubt = kWorthChanging + input.caution;
  return {input.now + ((score.makespan - input.now) * doubt), score.cost * kWorthChanging, score.risk};
}

}  // namespace

ReplanResult plan_the_rest(const ReplanInput& input) {
  if (input.elastic) return plan_the_rest_with_jobs(input);
  const Objectives& objectives = input.plan_cost.objectives;
  std::vector<NodeId> present = input.plan_cost.excluded;
  const auto in_use = [&](NodeId node) { return is_in_use(node, input); };
  // If no other node is left, the run must use the excluded ones.
  if (std::ranges::count_if(present, in_use) ==
      std::ranges::count_if(input.corrections.node_slowdowns,
                            [](double slowdown) { return slowdown != Corrections::kOutOfUse; }))
    present.clear();
  ReplanResult best = plan_the_rest_without(present, input);
  best.excluded = present;
  if (!objectives.any() || input.keeps_layout) return best;

  // The present plan may be slower on purpose, to give expensive nodes back early.
  ReplanInput unchanged = input;
  unchanged.keeps_layout = true;
  if (ReplanResult kept = plan_the_rest_without(present, unchanged);
      objectives.prefers(kept.score, best.score)) {
    best = std::move(kept);
    best.excluded = present;
  }

  const bool is_on_objectives = objectives.are_met_by(best.score);
  Score to_beat = best.score;
  for (const std::vector<NodeId>& excluded : sets_to_exclude(input)) {
    ReplanResult other = plan_the_rest_without(excluded, input);
    const Score score = is_on_objectives ? with_margin(other.score, input) : other.score;
    if (!objectives.prefers(score, to_beat)) continue;
    other.excluded = excluded;
    std::tie(best, to_beat) = std::pair(std::move(other), score);
  }
  if (!objectives.are_met_by(best.score)) {
    best.reason += "; no plan now meets the run's limits, and this one comes nearest";
  } else if (!is_on_objectives) {
    best.reason += "; other nodes keep the run within its limits";
  }
  return best;
}

}  // namespace weft::engine
