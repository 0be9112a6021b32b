#include "planner/schedulers/group_placement.hpp"

#include <algorithm>

#include "planner/schedulers/placement/placement.hpp"

namespace weft {
namespace {

class GroupPlacement {
 public:
  GroupPlacement(const Costs& costs, const CostTable& optimistic)
      : costs_(&costs),
        optimistic_(&optimistic),
        placement_(costs),
        latest_(costs.task_count()),
        least_from_(costs.task_count(), kNever) {
    for (const TaskId task : costs.tasks()) {
      const RunTimes run_times = costs.run_times(task);
      for (std::size_t kind = 0; kind < costs.kinds().size(); ++kind)
        least_from_[task] = sooner(least_from_[task], run_times[kind] + optimistic.row(task)[kind]);
    }
  }

  void place(Chain group) {
    while (!group.empty()) {
      const Chain part = group.first(placeable_length(group, *costs_));
      group = group.subspan(part.size());
      if (costs_->graph().is_join(part.front())) {
        placement_.place_on_best_node(part);
        continue;
      }
      const bool is_drawn = std::ranges::any_of(part, [&](TaskId task) { return has_placed_sibling(task); });
      is_drawn ? placement_.place_by_score(
                     part, [&](TaskId task, NodeId node, Seconds end) { return score(task, node, end); })
               : placement_.place_on_best_node(part, optimistic_);
      for (const TaskId task : part) note_placed(task);
    }
  }

  Schedule take() && { return std::move(placement_).take(); }

 private:
  bool has_placed_sibling(TaskId task) const {
    return std::ranges::any_of(costs_->graph().children(task), [&](Arc arc) {
      return !costs_->graph().is_join(arc.child) && latest_[arc.child] != nullptr;
    });
  }

  void note_placed(TaskId task) {
    const Graph& graph = costs_->graph();
    const auto arrival_by = [&](const Edge& edge) {
      return placement_.slot(edge.parent).end + costs_->mean_transfer_time(edge);
    };
    for (const Arc arc : graph.children(task)) {
      const Edge& edge = graph.edge(arc);
      if (graph.is_join(arc.child) || costs_->mean_transfer_time(edge) == Seconds{0}) continue;
      const Edge*& latest = latest_[arc.child];
      if (latest == nullptr || arrival_by(edge) > arrival_by(*latest)) latest = &edge;
    }
  }

  /// The earliest end of the workflow through this child, if it runs on `node`.
  Seconds end_through(const Edge& own, const Slot& slot, const Edge& other, NodeId node) const {
    const Slot& sibling = placement_.slot(other.parent);
    const Seconds ready = later(slot.end + costs_->transfer_time(own, slot.node, node),
                                sibling.end + costs_->transfer_time(other, sibling.node, node));
    return ready + costs_->run_time(own.child, node) + optimistic_->row(own.child)[costs_->kinds().of(node)];
  }

  Seconds score(TaskId task, NodeId node, Seconds end) const {
    const Graph& graph = costs_->graph();
    const Seconds alone = end + optimistic_->row(task)[costs_->kinds().of(node)];
    Seconds worst = alone;
    for (const Arc arc : graph.children(task)) {
      const Edge* const other = graph.is_join(arc.child) ? nullptr : latest_[arc.child];
      if (other == nullptr) continue;
      const Edge& own = graph.edge(arc);
      const Slot slot{node, end, end};
      const Slot& sibling = placement_.slot(other->parent);
      const Seconds elsewhere =
          later(end + costs_->mean_transfer_time(own), sibling.end + costs_->mean_transfer_time(*other)) +
          least_from_[arc.child];
      worst = later(worst, std::min({end_through(own, slot, *other, node),
                                     end_through(own, slot, *other, sibling.node), elsewhere}));
    }
    // A late sibling hides all differences between nodes, so the task's own cost counts as much.
    return (worst + alone) / 2;
  }

  const Costs* costs_;
  const CostTable* optimistic_;
  Placement placement_;
  /// For each task, the edge from a placed parent whose data would reach it last.
  PerTask<const Edge*> latest_;
  /// The least time from each task's start to the end of the workflow.
  PerTask<Seconds> least_from_;
};

}  // namespace

bool is_worth_grouping(TaskId parent, TaskId child, const Costs& costs) {
  Seconds saved{0};
  Seconds others{0};
  for (const Edge& edge : costs.graph().parents(child))
    (edge.parent == parent ? saved : others) += costs.mean_transfer_time(edge);
  return saved > others && saved > 3 * costs.mean_run_time(child);
}

Schedule place_groups(const Costs& costs, const Paths& groups, const CostTable& optimistic) {
  GroupPlacement placement(costs, optimistic);
  for (std::size_t group = 0; group < groups.size(); ++group) placement.place(groups[group]);
  return std::move(placement).take();
}

}  // namespace weft
