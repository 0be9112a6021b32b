#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/placement/trial_placement.hpp"
#include "planner/schedulers/ranks.hpp"
#include "planner/schedulers/schedulers.hpp"
#include "planner/schedulers/tolerance.hpp"

namespace weft {
namespace {

class Lookahead {
 public:
  Lookahead(const Costs& costs, LookaheadOptions options)
      : graph_(&costs.graph()),
        options_(options),
        ranks_(upward_ranks(costs)),
        position_(ranks_.size()),
        placement_(costs) {
    std::size_t position = 0;
    for (const TaskId task : in_rank_order(*graph_, ranks_)) position_[task] = position++;
  }

  Schedule run() && {
    RankedFrontier frontier(*graph_, ranks_);
    while (auto task = frontier.best()) {
      // Two ready tasks never depend on each other.
      const auto other = options_.reorders ? frontier.runner_up() : std::nullopt;
      if (other && is_better_first(*other, *task)) task = other;
      placement_.place(*task, graph_->is_join(*task) ? Slot{} : best_slot(*task));
      frontier.take(*task);
    }
    return std::move(placement_).take();
  }

 private:
  /// Returns the children in the order in which HEFT would take them.
  std::vector<TaskId> children_of(std::initializer_list<TaskId> tasks) const {
    std::vector<TaskId> children;
    for (const TaskId task : tasks) {
      for (const Arc arc : graph_->children(task)) children.push_back(arc.child);
    }
    sort_and_drop_repeats(children);
    std::ranges::sort(children, {}, [&](TaskId child) { return position_[child]; });
    return children;
  }

  /// Places the children tentatively by HEFT. Returns their latest finish time, or in the weighted variant
  /// the sum of their finish times weighted by rank. It stops early once the result is no longer below
  /// `to_beat`.
  Seconds try_children(const std::vector<TaskId>& children, Seconds to_beat) {
    Seconds measure{0};
    for (const TaskId child : children) {
      const Slot slot = placement_.earliest_finish(child);
      measure =
          options_.weighted ? measure + (slot.end * ranks_[child].count()) : std::max(measure, slot.end);
      if (child == children.back() || !clearly_less(measure, to_beat)) break;
      if (!graph_->is_join(child)) placement_.place_on_trial(child, slot);
    }
    return measure;
  }

  Slot best_slot(TaskId task) {
    const std::vector<TaskId> children = children_of({task});
    if (children.empty()) return placement_.earliest_finish(task);
    Slot best;
    Seconds least = kNever;
    // The loop is over a copy, because a tentative placement adds candidate nodes.
    for (const CandidateNodes::Entry& candidate : std::vector(placement_.candidate_nodes())) {
      const Slot slot = placement_.earliest_slot(task, candidate.node);
      if (slot.end == kNever) continue;
      const TrialPlacement::Mark mark = placement_.mark();
      placement_.place_on_trial(task, slot);
      if (const Seconds measure = try_children(children, least); clearly_less(measure, least)) {
        best = slot;
        least = measure;
      }
      placement_.roll_back_to(mark);
    }
    return best;
  }

  Seconds try_pair(TaskId first, TaskId second) {
    const TrialPlacement::Mark mark = placement_.mark();
    for (const TaskId task : {first, second}) placement_.place_on_trial(task, best_slot(task));
    const Seconds measure = try_children(children_of({first, second}), kNever);
    placement_.roll_back_to(mark);
    return measure;
  }

  bool is_better_first(TaskId task, TaskId other) {
    return !graph_->is_join(task) && !graph_->is_join(other) &&
           clearly_less(try_pair(task, other), try_pair(other, task));
  }

  const Graph* graph_;
  LookaheadOptions options_;
  PerTask<Seconds> ranks_;
  PerTask<std::size_t> position_;
  TrialPlacement placement_;
};

}  // namespace

/// HEFT with lookahead (Bittencourt, Sakellariou and Madeira, 2010).
Schedule schedule_lookahead(const Costs& costs, LookaheadOptions options) {
  return Lookahead(costs, options).run();
}

}  // namespace weft
