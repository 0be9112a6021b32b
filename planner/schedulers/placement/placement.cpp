#include "planner/schedulers/placement/placement.hpp"

#include "planner/schedulers/placement/gang.hpp"
#include "planner/schedulers/placement/prefetch.hpp"

namespace weft {

std::size_t placeable_length(Chain chain, const Costs& costs) {
  if (chain.size() == 1 || costs.graph().is_join(chain.front())) return 1;
  std::size_t longest = 1;
  for (const NodeId node : costs.kinds().examples()) {
    const auto first_unfit = std::ranges::find_if(
        chain, [&](TaskId task) { return costs.graph().is_join(task) || !costs.can_run(task, node); });
    longest = std::max<std::size_t>(longest, first_unfit - chain.begin());
    if (first_unfit == chain.end() || costs.graph().is_join(*first_unfit)) break;
  }
  return longest;
}

Placement::Placement(const Costs& costs)
    : costs_(&costs),
      schedule_(costs.graph().vertex_count(), ArrivalTable::kUnplaced),
      timelines_(costs),
      delays_(costs),
      arrivals_(costs, schedule_),
      selector_(costs, timelines_, delays_) {}

Schedule Placement::take() && {
  schedule_.resize(costs_->task_count());
  return std::move(schedule_);
}

void Placement::place_join(TaskId join) {
  arrivals_.add_join(join);
  for (const Edge& edge : costs_->graph().parents(join)) {
    schedule_[join].end = std::max(schedule_[join].end, schedule_[edge.parent].end);
  }
}

void Placement::reserve(TaskId task, const Slot& slot) {
  if (delays_.applies_to(task)) delays_.on_placed(task, slot);
  if (costs_->partner_count(task) > 0) {
    const Gang gang = find_gang(task, slot, timelines_, *costs_);
    return reserve(task, gang.slot, gang.partners);
  }
  timelines_.reserve(task, slot);
  schedule_[task] = slot;
}

void Placement::reserve(TaskId task, const Slot& slot, const std::vector<NodeId>& partners) {
  schedule_[task] = slot;
  schedule_.partners[task] = partners;
  for (const NodeId node : schedule_.nodes_of(task)) timelines_.reserve(task, {node, slot.start, slot.end});
}

void Placement::place(TaskId task, NodeId node, Seconds not_before) {
  if (costs_->graph().is_join(task)) return place_join(task);
  const Arrivals arrivals = arrivals_.of(task);
  arrivals[index_of(costs_->network().zone_of(node))].await({not_before, not_before, node});
  reserve(task, earliest_slot(task, node, arrivals));
}

void Placement::place_among(TaskId task, std::span<const NodeId> nodes) {
  if (costs_->graph().is_join(task)) return place_join(task);
  const Arrivals arrivals = arrivals_.of(task);
  Slot best{.end = kNever};
  for (const NodeId node : nodes) {
    if (const Slot slot = earliest_slot(task, node, arrivals); slot.end < best.end) best = slot;
  }
  best.end == kNever ? place_on_best_node({&task, 1}) : reserve(task, best);
}

void Placement::place_by_score(Chain chain, const NodeSelector::Score& score) {
  const NodeId node = selector_.best_node(chain, arrivals_.of(chain), score);
  for (const TaskId task : chain) place(task, node);
}

void Placement::place_on_best_node(Chain chain, const CostTable* remaining) {
  while (!chain.empty()) {
    const Chain group = chain.first(placeable_length(chain, *costs_));
    chain = chain.subspan(group.size());
    const TaskId first = group.front();
    if (costs_->graph().is_join(first)) {
      place_join(first);
    } else if (group.size() == 1) {
      reserve(first, best_slot(first, arrivals_.of(first), selector_.costs_after(first, remaining)));
    } else {
      place_by_score(group, [&](TaskId task, NodeId node, Seconds end) {
        return end + selector_.costs_after(task, remaining)[costs_->kinds().of(node)];
      });
    }
  }
}

void Placement::prefetch_for(std::span<const TaskId> tasks, const CostTable* remaining) const {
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
      placement.prefetch_for(chains.tasks_of(chain, chain + kBatch), remaining);
    placement.place_on_best_node(chains[chain], remaining);
  }
  return std::move(placement).take();
}

}  // namespace weft
