#include "planner/schedulers/placement/node_selector.hpp"

#include "planner/schedulers/tolerance.hpp"

namespace weft {

NodeSelector::NodeSelector(const Costs& costs, const NodeTimelines& timelines, const Delays& delays)
    : costs_(&costs),
      timelines_(&timelines),
      delays_(&delays),
      score_bounds_(costs.node_count()),
      lengths_(costs.kinds().size()),
      no_costs_(costs.kinds().size()) {}

Slot NodeSelector::earliest_slot(TaskId task, NodeId node, Arrivals arrivals) const {
  Seconds length = costs_->run_time(task, node);
  if (length == kNever) return {node, kNever, kNever};
  Seconds ready = arrivals[index_of(costs_->network().zone_of(node))].on(node);
  if (delays_->applies_to(task)) {
    ready = later(ready, delays_->earliest_start(task, node));
    length += delays_->added_length(task, node);
  }
  const Seconds start = (*timelines_)[node].earliest_start(ready, length, timelines_->demand_of(task));
  return {node, start, start + length};
}

Slot NodeSelector::best_delayed_slot(TaskId task, Arrivals arrivals, const Seconds* after) const {
  Slot best;
  Seconds least = kNever;
  for (const CandidateNodes::Entry& entry : timelines_->candidates()) {
    const Slot slot = earliest_slot(task, entry.node, arrivals);
    if (clearly_less(slot.end + after[entry.kind], least))
      std::tie(best, least) = std::pair(slot, slot.end + after[entry.kind]);
  }
  return best;
}

Slot NodeSelector::best_slot(TaskId task, Arrivals arrivals, const Seconds* after) {
  if (delays_->applies_to(task)) return best_delayed_slot(task, arrivals, after);
  const NodeTimelines& timelines = *timelines_;
  const Demand demand = timelines.demand_of(task);
  const std::span<const CandidateNodes::Entry> candidates = timelines.candidates();
  const RunTimes run_times = costs_->run_times(task);
  const std::span<Seconds> lengths = lengths_;
  for (std::size_t kind = 0; kind < lengths.size(); ++kind) lengths[kind] = run_times[kind];

  // The first pass computes a lower bound for each node. It has no branch on which node is best, which the
  // processor could not predict.
  Seconds* const bounds = score_bounds_.data();
  Seconds least_bound = kNever;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const CandidateNodes::Entry& entry = candidates[index];
    const Seconds length = lengths[entry.kind];
    const Seconds ready = arrivals[index_of(entry.zone)].on(entry.node);
    bounds[index] =
        timelines[entry.node].earliest_start_bound(ready, length, demand) + length + after[entry.kind];
    least_bound = sooner(least_bound, bounds[index]);
  }

  // The second pass searches the gaps, first on the node with the least bound. That is nearly always enough.
  Slot best;
  Seconds least = kNever;
  const auto consider = [&](const CandidateNodes::Entry& entry) {
    const Seconds length = lengths[entry.kind];
    const Seconds start =
        timelines[entry.node].earliest_start(arrivals[index_of(entry.zone)].on(entry.node), length, demand);
    const Seconds score = start + length + after[entry.kind];
    if (entry.node < best.node ? clearly_less(least, score) : !clearly_less(score, least)) return;
    best = {entry.node, start, start + length};
    least = score;
  };
  std::size_t likeliest = 0;
  while (clearly_less(least_bound, bounds[likeliest])) ++likeliest;
  consider(candidates[likeliest]);
  if (least == bounds[likeliest]) return best;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (index != likeliest && !clearly_less(least, bounds[index])) consider(candidates[index]);
  }
  return best;
}

NodeId NodeSelector::best_node(Chain group, Arrivals arrivals, const Score& score) const {
  const std::size_t zones = costs_->network().zone_count();
  NodeId best{};
  Seconds least = kNever;
  for (const auto& [node, kind, zone] : timelines_->candidates()) {
    // A chain's tasks never overlap, so trying a node needs to reserve nothing.
    Seconds end{0};
    Seconds worst{0};
    for (std::size_t position = 0; position < group.size() && clearly_less(worst, least); ++position) {
      const TaskId task = group[position];
      const bool is_delayed = delays_->applies_to(task);
      const Seconds length =
          costs_->run_times(task)[kind] + (is_delayed ? delays_->added_length(task, node) : Seconds{0});
      const Seconds ready = later(end, arrivals[(position * zones) + index_of(zone)].on(node));
      end = length == kNever
                ? kNever
                : (*timelines_)[node].earliest_start(ready, length, timelines_->demand_of(task)) + length;
      worst = later(worst, end == kNever ? kNever : score(task, node, end));
    }
    if (clearly_less(worst, least)) {
      best = node;
      least = worst;
    }
  }
  return best;
}

}  // namespace weft
