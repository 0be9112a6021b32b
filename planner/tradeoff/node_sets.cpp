#include "planner/tradeoff/node_sets.hpp"

#include <numeric>
#include <set>

#include "planner/model/needs.hpp"
#include "planner/schedulers/catalogue.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

NodeSets::NodeSets(const Costs& costs, Evaluator evaluator, std::size_t fewest, std::size_t most)
    : costs_(&costs),
      evaluator_(std::move(evaluator)),
      fewest_(fewest),
      most_(std::min(most, costs.node_count())) {
  std::map<std::tuple<std::uint32_t, ZoneId, double, Billing, double>, std::size_t> by_traits;
  for (const NodeId id : costs.nodes()) {
    const Node& node = costs.platform().nodes[id];
    const auto [entry, is_new] =
        by_traits.try_emplace({costs.kinds().of(id), costs.network().zone_of(id), node.price_per_hour(),
                               node.billing, node.failures_per_hour},
                              groups_.size());
    if (is_new) groups_.emplace_back();
    groups_[entry->second].push_back(id);
  }
  for (const std::vector<NodeId>& group : groups_) ranges_.push_back(as_gene(group.size() + 1));
}

std::vector<NodeId> NodeSets::nodes_of(const Genes& genes) const {
  std::vector<NodeId> nodes;
  for (std::size_t group = 0; group < genes.size(); ++group)
    nodes.insert(nodes.end(), groups_[group].begin(), groups_[group].begin() + genes[group]);
  std::ranges::sort(nodes);
  return nodes;
}

Score NodeSets::score(const Genes& genes) {
  const auto [entry, is_new] = known_.try_emplace(genes, Score{kNever, kNever.count()});
  if (const std::vector<NodeId> nodes = nodes_of(genes);
      is_new && nodes.size() >= fewest_ && nodes.size() <= most_)
    try {
      entry->second = evaluator_(nodes);
    } catch (const InputError&) {
      return entry->second;
    }
  return entry->second;
}

void NodeSets::make_safer(Genes& genes, Random& random) const {
  std::size_t risky = random.below(genes.size());
  std::size_t safe = random.below(genes.size());
  if (example(risky).failures_per_hour < example(safe).failures_per_hour) std::swap(risky, safe);
  if (genes[risky] > 0) --genes[risky];
  if (risky != safe && genes[safe] + 1 < ranges_[safe]) ++genes[safe];
}

std::uint64_t NodeSets::usual_evaluations() const {
  return static_cast<std::uint64_t>(
      std::clamp(Seconds{1.5} / all_schedulers().front().likely_time(*costs_), 12.0, 2000.0));
}

void NodeSets::complete(Genes& genes, std::span<const std::size_t> preferred) const {
  std::set<std::tuple<Resources, int, std::string>> seen;
  for (const Step& step : costs_->workflow().steps) {
    if (!seen.emplace(step.needs, step.nodes, to_text(step.constraint)).second) continue;
    int missing = step.nodes;
    for (const std::size_t group : preferred) missing -= can_hold(example(group), step) ? genes[group] : 0;
    for (const std::size_t group : preferred) {
      const int added =
          can_hold(example(group), step) ? std::clamp(missing, 0, ranges_[group] - 1 - genes[group]) : 0;
      genes[group] = as_gene(genes[group] + added);
      missing -= added;
    }
  }
}

std::vector<Genes> NodeSets::seeds() const {
  const auto power = [](const Node& node) { return node.speed * node.capacity.cores; };
  const std::vector<std::function<double(const Node&)>> measures{
      [&](const Node& node) { return node.price_per_hour() / power(node); },
      [&](const Node& node) { return -node.speed; },
      [&](const Node& node) { return node.price_per_hour() / node.speed; },
      [&](const Node& node) { return node.failures_per_hour / power(node); }};
  std::vector<std::vector<std::size_t>> orders;
  for (const auto& measure : measures) {
    std::vector<std::size_t>& order = orders.emplace_back(groups_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t group) {
      return std::pair(measure(example(group)), -power(example(group)));
    });
  }
  // The ends of the front come first, because a large workflow may get no further.
  std::vector<std::size_t> counts{most_};
  for (const std::size_t first : {fewest_, 2 * fewest_}) {
    for (std::size_t count = first; count < most_; count *= 4) counts.push_back(count);
  }
  std::vector<Genes> seeds;
  for (const std::size_t count : counts) {
    for (const std::vector<std::size_t>& order : orders) {
      Genes genes(groups_.size());
      complete(genes, order);
      std::size_t left =
          count - std::min<std::size_t>(count, std::accumulate(genes.begin(), genes.end(), 0U));
      for (const std::size_t group : order) {
        const std::size_t added = std::min(left, groups_[group].size() - genes[group]);
        genes[group] = as_gene(genes[group] + added);
        left -= added;
      }
      if (std::ranges::count(seeds, genes) == 0) seeds.push_back(std::move(genes));
    }
  }
  return seeds;
}

void NodeSets::try_all(Front& front) {
  for (Genes genes(ranges_.size());;) {
    std::size_t place = 0;
    while (place < genes.size() && ++genes[place] == ranges_[place]) genes[place++] = 0;
    if (place == genes.size()) return;
    front.offer(score(genes), genes);
  }
}

void NodeSets::search(const Effort& effort, Front& front) {
  if (std::accumulate(ranges_.begin(), ranges_.end(), 1.0, std::multiplies()) - 1 <=
      static_cast<double>(effort.evaluations))
    return try_all(front);
  for (const Genes& genes : seeds()) {
    if (known_.size() < effort.evaluations || front.points_or_safest().empty())
      front.offer(score(genes), genes);
  }
  Random random(effort.seed);
  // Most neighbours of a small front have been evaluated before, so allow many tries.
  for (std::uint64_t tries = 20 * effort.evaluations;
       tries > 0 && known_.size() < effort.evaluations && !front.points_or_safest().empty(); --tries) {
    Genes genes = front.points_or_safest()[random.below(front.points_or_safest().size())].genes;
    change(genes, random);
    front.offer(score(genes), genes);
  }
}

void NodeSets::change(Genes& genes, Random& random) const {
  const std::size_t amount = 1 + random.below(1 + (std::accumulate(genes.begin(), genes.end(), 0U) / 4));
  const std::uint32_t move = random.below(3);
  const std::size_t first = random.below(genes.size());
  std::size_t to_remove = move == 1 ? 0 : amount;
  for (std::size_t offset = 0; offset < genes.size(); ++offset) {
    std::uint16_t& count = genes[(first + offset) % genes.size()];
    const std::size_t removed = std::min<std::size_t>(to_remove, count);
    count = as_gene(count - removed);
    to_remove -= removed;
  }
  if (const std::size_t group = random.below(genes.size()); move != 0)
    genes[group] = as_gene(std::min(genes[group] + amount, groups_[group].size()));
}

}  // namespace weft
