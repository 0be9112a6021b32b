#include <set>

#include "weft/engine/replanning.hpp"

namespace weft {
namespace {

bool is_in_use(NodeId node, const Situation& situation) {
  return situation.corrections.node_slowdowns[node] != Corrections::kOutOfUse;
}

/// No node, and the few or many whose work is dearest or riskiest as they perform now.
std::set<std::vector<NodeId>> sets_to_shun(const Situation& situation) {
  std::vector<NodeId> nodes;
  for (const NodeId node : situation.costs->nodes()) {
    if (is_in_use(node, situation)) nodes.push_back(node);
  }
  std::set<std::vector<NodeId>> sets{{}};
  const auto add_worst_by = [&](const auto& rate) {
    std::ranges::stable_sort(nodes, std::greater(), [&](NodeId id) {
      const Node& node = situation.costs->platform().nodes[id];
      return rate(node) * situation.corrections.node_slowdowns[id] / (node.speed * node.capacity.cores);
    });
    const std::ptrdiff_t all = std::ssize(nodes);
    for (const std::ptrdiff_t count : {std::ptrdiff_t{1}, all / 4, all / 2, all * 3 / 4, all - 1}) {
      std::vector<NodeId> worst(nodes.begin(), nodes.begin() + (count > 0 && count < all ? count : 0));
      std::ranges::sort(worst);
      sets.insert(std::move(worst));
    }
  };
  add_worst_by([](const Node& node) { return node.price_per_hour(); });
  if (situation.deal.terms.min_reliability)
    add_worst_by([](const Node& node) { return node.failures_per_hour; });
  sets.erase(situation.deal.shunned);
  return sets;
}

/// A node that is shunned may soon be given back for good, so a change must be worth it even if times are
/// off.
Score with_margin(const Score& score, const Situation& situation) {
  constexpr double kWorthChanging = 1.05;
  const double doubt = kWorthChanging + situation.caution;
  return {situation.now + ((score.makespan - situation.now) * doubt), score.cost * kWorthChanging,
          score.risk};
}

}  // namespace

Revision plan_the_rest(const Situation& situation) {
  const Terms& terms = situation.deal.terms;
  std::vector<NodeId> present = situation.deal.shunned;
  const auto in_use = [&](NodeId node) { return is_in_use(node, situation); };
  // With no other node left, the shunned ones are all that the run has.
  if (std::ranges::count_if(present, in_use) ==
      std::ranges::count_if(situation.corrections.node_slowdowns,
                            [](double slowdown) { return slowdown != Corrections::kOutOfUse; }))
    present.clear();
  Revision best = plan_the_rest_without(present, situation);
  best.shunned = present;
  if (!terms.any() || situation.keeps_layout) return best;

  // The present layout may be slower on purpose, to give dear nodes back early.
  Situation unchanged = situation;
  unchanged.keeps_layout = true;
  if (Revision kept = plan_the_rest_without(present, unchanged); terms.prefers(kept.score, best.score)) {
    best = std::move(kept);
    best.shunned = present;
  }

  const bool is_on_terms = terms.are_met_by(best.score);
  Score to_beat = best.score;
  for (const std::vector<NodeId>& shunned : sets_to_shun(situation)) {
    Revision other = plan_the_rest_without(shunned, situation);
    const Score score = is_on_terms ? with_margin(other.score, situation) : other.score;
    if (!terms.prefers(score, to_beat)) continue;
    other.shunned = shunned;
    std::tie(best, to_beat) = std::pair(std::move(other), score);
  }
  if (!terms.are_met_by(best.score)) {
    best.reason += "; no plan now meets the run's limits, and this one comes nearest";
  } else if (!is_on_terms) {
    best.reason += "; other nodes keep the run within its limits";
  }
  return best;
}

}  // namespace weft
