#include "planner/schedulers/placement/placement.hpp"

#include "planner/schedulers/placement/prefetch.hpp"
#include "planner/schedulers/tolerance.hpp"

namespace weft {

std::size_t placeable_length(Chain chain, const Costs& costs) {
  if (chain.size() == 1 || costs.graph().is_join(chain.front())) return 1;
  std::size_t longest = 1;
  for (const NodeId node : costs.kinds().examples()) {
    const auto misfit = std::ranges::find_if(
        chain, [&](TaskId task) { return costs.graph().is_join(task) || !costs.can_run(task, node); });
    longest = std::max<std::size_t>(longest, misfit - chain.begin());
    if (misfit == chain.end() || costs.graph().is_join(*misfit)) break;
  }
  return longest;
}

Placement::Placement(const Costs& costs)
    : costs_(&costs),
      zones_(costs.network().zone_count()),
      shapes_(costs),
      open_(costs),
      delays_(costs),
      schedule_(costs.graph().vertex_count(), kUnplaced),
      joins_((schedule_.size() - costs.task_count()) * zones_),
      arrivals_(zones_),
      score_bounds_(costs.node_count()),
      lengths_(costs.kinds().size()),
      no_costs_(costs.kinds().size()) {
  timelines_.reserve(costs.node_count());
  for (const Node& node : costs.platform().nodes) timelines_.add(Timeline(node.capacity, shapes_));
}

Schedule Placement::take() && {
  schedule_.resize(costs_->task_count());
  return std::move(schedule_);
}

void Placement::find_arrivals(TaskId task, Arrivals arrivals) {
  const Graph& graph = costs_->graph();
  for (std::size_t zone = 0; zone < arrivals.size(); ++zone) {
    Arrival arrival;
    for (const Edge& edge : graph.parents(task)) {
      if (graph.is_join(edge.parent)) {
        arrival.await(arrivals_at_join(edge.parent)[zone]);
      } else if (const Slot& parent = schedule_[edge.parent]; parent.start.count() >= 0) {
        arrival.await(Arrival::from(parent, edge, zone, *costs_));
      }
    }
    arrivals[zone] = arrival;
  }
}

void Placement::finish_join(TaskId join) {
  find_arrivals(join, arrivals_at_join(join));
  for (const Edge& edge : costs_->graph().parents(join)) {
    schedule_[join].end = std::max(schedule_[join].end, schedule_[edge.parent].end);
  }
}

Slot Placement::earliest_slot(TaskId task, NodeId node, Arrivals arrivals) const {
  Seconds length = costs_->run_time(task, node);
  if (length == kNever) return {node, kNever, kNever};
  Seconds ready = arrivals[index_of(costs_->network().zone_of(node))].on(node);
  if (delays_.concern(task)) {
    ready = later(ready, delays_.earliest_start(task, node));
    length += delays_.added_length(task, node);
  }
  const Seconds start = timelines_[node].earliest_start(ready, length, demand_of(task));
  return {node, start, start + length};
}

void Placement::reserve(TaskId task, const Slot& slot) {
  if (delays_.concern(task)) delays_.on_placed(task, slot);
  if (costs_->partner_count(task) > 0) return reserve_gang(task, slot);
  timelines_[slot.node].reserve(slot.start, slot.end, demand_of(task));
  schedule_[task] = slot;
  open_.use(slot.node);
}

void Placement::reserve_on_trial(TaskId task, const Slot& slot) {
  timelines_[slot.node].reserve_on_trial(slot.start, slot.end, demand_of(task));
  trials_.push_back({task, slot, open_.unopened_twin(slot.node)});
  open_.use(slot.node);
}

void Placement::end_last_trial() {
  const auto& [task, slot, opened_twin] = trials_.back();
  timelines_[slot.node].end_trial(slot.start, slot.end, demand_of(task));
  if (opened_twin) open_.close_twin(slot.node, *opened_twin);
  trials_.pop_back();
}

void Placement::place(TaskId task, NodeId node, Seconds not_before) {
  if (costs_->graph().is_join(task)) return finish_join(task);
  const Arrivals arrivals = part_of(arrivals_, 0);
  find_arrivals(task, arrivals);
  arrivals[index_of(costs_->network().zone_of(node))].await({not_before, not_before, node});
  reserve(task, earliest_slot(task, node, arrivals));
}

void Placement::place_among(TaskId task, std::span<const NodeId> nodes) {
  if (costs_->graph().is_join(task)) return finish_join(task);
  const Arrivals arrivals = part_of(arrivals_, 0);
  find_arrivals(task, arrivals);
  Slot best{.end = kNever};
  for (const NodeId node : nodes) {
    if (const Slot slot = earliest_slot(task, node, arrivals); slot.end < best.end) best = slot;
  }
  best.end == kNever ? place_where_least({&task, 1}) : reserve(task, best);
}

Slot Placement::best_delayed_slot(TaskId task, Arrivals arrivals, const Seconds* after) const {
  Slot best;
  Seconds least = kNever;
  for (const OpenNodes::Entry& entry : open_.all()) {
    const Slot slot = earliest_slot(task, entry.node, arrivals);
    if (clearly_less(slot.end + after[entry.kind], least))
      std::tie(best, least) = std::pair(slot, slot.end + after[entry.kind]);
  }
  return best;
}

Slot Placement::best_slot(TaskId task, Arrivals arrivals, const Seconds* after) {
  if (delays_.concern(task)) return best_delayed_slot(task, arrivals, after);
  const Demand demand = demand_of(task);
  const std::span<const OpenNodes::Entry> open = open_.all();
  const RunTimes run_times = costs_->run_times(task);
  const std::span<Seconds> lengths = lengths_;
  for (std::size_t kind = 0; kind < lengths.size(); ++kind) lengths[kind] = run_times[kind];

  // Which node leads is a coin toss for the branch predictor, so this pass only notes how well each could do.
  Seconds* const bounds = score_bounds_.data();
  Seconds least_bound = kNever;
  for (std::size_t index = 0; index < open.size(); ++index) {
    const OpenNodes::Entry& entry = open[index];
    const Seconds length = lengths[entry.kind];
    const Seconds ready = arrivals[index_of(entry.zone)].on(entry.node);
    bounds[index] =
        timelines_[entry.node].earliest_start_bound(ready, length, demand) + length + after[entry.kind];
    least_bound = sooner(least_bound, bounds[index]);
  }

  Slot best;
  Seconds least = kNever;
  const auto consider = [&](const OpenNodes::Entry& entry) {
    const Seconds length = lengths[entry.kind];
    const Seconds start =
        timelines_[entry.node].earliest_start(arrivals[index_of(entry.zone)].on(entry.node), length, demand);
    const Seconds score = start + length + after[entry.kind];
    if (entry.node < best.node ? clearly_less(least, score) : !clearly_less(score, least)) return;
    best = {entry.node, start, start + length};
    least = score;
  };
  std::size_t likeliest = 0;
  while (clearly_less(least_bound, bounds[likeliest])) ++likeliest;
  consider(open[likeliest]);
  if (least == bounds[likeliest]) return best;
  for (std::size_t index = 0; index < open.size(); ++index) {
    if (index != likeliest && !clearly_less(least, bounds[index])) consider(open[index]);
  }
  return best;
}

NodeId Placement::best_node(Chain group, const CostTable* remaining) {
  arrivals_.resize(std::max(arrivals_.size(), group.size() * zones_));

  for (std::size_t position = 0; position < group.size(); ++position) {
    find_arrivals(group[position], part_of(arrivals_, position));
  }
  NodeId best{};
  Seconds least = kNever;
  for (const auto& [node, kind, zone] : open_.all()) {
    // A chain's tasks never overlap, so trying a node needs to reserve nothing.
    Seconds end{0};
    Seconds worst{0};
    for (std::size_t position = 0; position < group.size() && clearly_less(worst, least); ++position) {
      const TaskId task = group[position];
      const bool is_delayed = delays_.concern(task);
      const Seconds length =
          costs_->run_times(task)[kind] + (is_delayed ? delays_.added_length(task, node) : Seconds{0});
      const Seconds ready = later(end, part_of(arrivals_, position)[index_of(zone)].on(node));
      end = length == kNever ? kNever
                             : timelines_[node].earliest_start(ready, length, demand_of(task)) + length;
      worst = later(worst, end + costs_after(task, remaining)[kind]);
    }
    if (clearly_less(worst, least)) {
      best = node;
      least = worst;
    }
  }
  return best;
}

void Placement::place_where_least(Chain chain, const CostTable* remaining) {
  while (!chain.empty()) {
    const Chain group = chain.first(placeable_length(chain, *costs_));
    chain = chain.subspan(group.size());
    const TaskId first = group.front();
    if (costs_->graph().is_join(first)) {
      finish_join(first);
    } else if (group.size() == 1) {
      find_arrivals(first, part_of(arrivals_, 0));
      reserve(first, best_slot(first, part_of(arrivals_, 0), costs_after(first, remaining)));
    } else {
      const NodeId node = best_node(group, remaining);
      for (const TaskId task : group) place(task, node);
    }
  }
}

void Placement::expect(std::span<const TaskId> tasks, const CostTable* remaining) const {
  for (const TaskId task : tasks) {
    prefetch(costs_->graph().parents(task).data());
    prefetch(costs_->run_times(task).fixed);
    prefetch(&schedule_[task]);
    if (remaining != nullptr) prefetch_all(remaining->row(task));
  }
  for (const TaskId task : tasks) {
    for (const Edge& edge : costs_->graph().parents(task)) prefetch(&schedule_[edge.parent]);
  }
}

Schedule place_in_order(const Costs& costs, const Paths& chains, const CostTable* remaining) {
  constexpr std::size_t kBatch = 32;
  constexpr std::size_t kTasksThatStayInCache = 5000;
  Placement placement(costs);
  for (std::size_t chain = 0; chain < chains.size(); ++chain) {
    if (chain % kBatch == 0 && costs.task_count() > kTasksThatStayInCache)
      placement.expect(chains.tasks_of(chain, chain + kBatch), remaining);
    placement.place_where_least(chains[chain], remaining);
  }
  return std::move(placement).take();
}

}  // namespace weft
