#include "weft/schedulers/placement.hpp"

#include "weft/schedulers/tolerance.hpp"

namespace weft {

Placement::Placement(const Costs& costs)
    : costs_(&costs), placed_(costs.task_count()), schedule_(costs.task_count()) {
  for (const Node& node : costs.platform().nodes) timelines_.add(Timeline(node.capacity));
}

Slot Placement::earliest_slot(TaskId task, NodeId node, Seconds not_before) const {
  Seconds ready = not_before;
  for (const Edge& edge : costs_->graph().parents(task)) {
    // An unplaced parent is earlier in a chain on trial, so on this node and over by `not_before`.
    if (!placed_[edge.parent]) continue;
    const Slot& parent = schedule_[edge.parent];
    ready = std::max(ready, parent.end + costs_->transfer_time(edge, parent.node, node));
  }
  const Seconds length = costs_->run_time(task, node);
  const Seconds start = timelines_[node].earliest_start(ready, length, costs_->needs(task));
  return {node, start, start + length};
}

void Placement::place(TaskId task, NodeId node, Seconds not_before) {
  const Slot found = earliest_slot(task, node, not_before);
  timelines_[node].reserve(found.start, found.end, costs_->needs(task));
  schedule_[task] = found;
  placed_[task] = true;
}

std::size_t Placement::placeable_length(Chain chain) const {
  std::size_t longest = 1;
  for (const NodeId node : costs_->nodes()) {
    if (longest == chain.size()) break;
    const auto misfit =
        std::ranges::find_if(chain, [&](TaskId task) { return !costs_->can_run(task, node); });
    longest = std::max<std::size_t>(longest, misfit - chain.begin());
  }
  return longest;
}

template <class Penalty>
void Placement::place_where_least(Chain chain, Penalty penalty) {
  // A chain's tasks never overlap, so a trial needs to reserve nothing.
  const auto score = [&](Chain group, NodeId node) {
    Seconds end{0};
    Seconds worst{0};
    for (const TaskId task : group) {
      if (!costs_->can_run(task, node)) return kNever;
      end = earliest_slot(task, node, end).end;
      worst = std::max(worst, end + penalty(task, node));
    }
    return worst;
  };
  while (!chain.empty()) {
    const Chain group = chain.first(placeable_length(chain));
    NodeId best{};
    Seconds least = kNever;
    for (const NodeId node : costs_->nodes()) {
      if (const Seconds value = score(group, node); clearly_less(value, least)) {
        best = node;
        least = value;
      }
    }
    for (const TaskId task : group) place(task, best);
    chain = chain.subspan(group.size());
  }
}

void Placement::place_for_earliest_finish(Chain chain) {
  place_where_least(chain, [](TaskId, NodeId) { return Seconds{0}; });
}

void Placement::place_for_best_outlook(Chain chain, const OptimisticCosts& optimistic) {
  place_where_least(chain, [&](TaskId task, NodeId node) { return optimistic.at(task, node); });
}

}  // namespace weft
