#pragma once

#include <array>

#include "planner/search/sweep_line.hpp"

namespace weft {

/// Tries moves on each task as the sweep line reaches it. The objective is the smoothed makespan, smoothing ×
/// log(total weight of all paths). Unlike the makespan, it also falls when a nearly critical path gets
/// shorter.
template <class Real>
class LaneMoves {
 public:
  LaneMoves(SweepLine<Real>& line, std::size_t lane_count, Random& random)
      : line_(&line), lane_count_(lane_count), random_(&random) {}

  void set_temperature(Seconds smoothing, Seconds temperature) {
    line_->set_smoothing(smoothing);
    // The Metropolis criterion, tabulated: quantiles of the factor by which the total weight may grow in one
    // move, largest first.
    for (std::size_t index = 0; index < thresholds_.size(); ++index) {
      thresholds_[index] = line_->weights().weight_of(
          -temperature * std::log((static_cast<double>(index) + 0.5) / kQuantiles));
    }
    line_->sweep(*random_, [&](TaskId task) { pass(detach(task)); });
  }

  void sweep() {
    total_ = line_->total_weight();
    line_->sweep(*random_, [&](TaskId task) { visit(task); });
  }

 private:
  using Lane = typename SweepLine<Real>::Lane;
  static constexpr std::size_t kQuantiles = 256;

  /// A detached task, with the flows that it would have in one lane.
  struct Detached {
    TaskId task{};
    LaneId lane{};
    Real inflow = 0;
    Real outflow = 0;
  };

  Detached detach(TaskId task) {
    line_->detach(task);
    const LaneId lane = line_->lane_of(task);
    return {task, lane, line_->inflow(task, line_->lane(lane))};
  }
  Real weight_in(TaskId task, const Lane& lane) const { return line_->weights().run_weight(task, lane.kind); }
  Real head_in(TaskId task, const Lane& lane, Real inflow) const {
    return (inflow + lane.head) * weight_in(task, lane);
  }
  Real head_of(const Detached& current) const {
    return head_in(current.task, line_->lane(current.lane), current.inflow);
  }
  void pass(const Detached& current) { line_->pass(current.task, current.lane, head_of(current)); }

  void visit(TaskId task) {
    constexpr int kTries = 2;
    Detached current = detach(task);
    if (index_of(current.lane) < lane_count_) {
      current.outflow = line_->outflow(task, line_->lane(current.lane));
      for (int tries = 0; tries < kTries;) {
        const LaneId lane = pick_lane(task);
        if (lane != current.lane) {
          try_lane(current, lane);
        } else if (try_swap_with_next(current)) {
          continue;  // A successful swap does not count as a try.
        }
        ++tries;
      }
    }
    pass(current);
  }

  /// Picks a neighbour's lane, the faster of two random lanes, or a random lane, each a third of the time.
  LaneId pick_lane(TaskId task) {
    const auto neighbours = line_->weights().parents_and_children(task);
    const std::uint32_t choice = random_->below(3);
    if (choice == 0 && !neighbours.empty()) {
      const LaneId lane = line_->lane_of(neighbours[random_->below(neighbours.size())].task);
      if (index_of(lane) < lane_count_) return lane;
    }
    const LaneId one{random_->below(lane_count_)};
    const LaneId other{random_->below(lane_count_)};
    return choice == 1 && weight_in(task, line_->lane(other)) < weight_in(task, line_->lane(one)) ? other
                                                                                                  : one;
  }

  /// Applies the Metropolis criterion, given the weights of the paths that a move changes. It rejects an
  /// infinite weight, which arises on a node that cannot hold the task.
  bool accepts(Real before, Real after) {
    const Real total = std::max(total_ - before, Real{0}) + after;
    const bool is_allowed = total < std::max(total_, before) * thresholds_[random_->below(kQuantiles)];
    if (is_allowed) total_ = total;
    return is_allowed;
  }

  /// Tries to swap the task with the next one in its lane.
  bool try_swap_with_next(const Detached& current) {
    const Lane& lane = line_->lane(current.lane);
    const TaskId next = lane.front;
    if (!line_->is_ready(next)) return false;
    const Real next_inflow = line_->inflow(next, lane);
    const Real next_head = head_in(next, lane, next_inflow);
    const Real before =
        (head_of(current) * current.outflow) + ((next_inflow + head_of(current)) * line_->tail(next));
    const Real after = (next_head * line_->outflow(next, lane)) +
                       ((current.inflow + next_head) * weight_in(current.task, lane) *
                        (current.outflow + line_->tail_after(next)));
    if (!accepts(before, after)) return false;
    line_->detach(next);
    line_->pass(next, current.lane, next_head);
    return true;
  }

  /// Tries to move the task to the other lane, or else to exchange it with the task at that lane's front.
  void try_lane(Detached& current, LaneId other) {
    const Lane& from = line_->lane(current.lane);
    const Lane& to = line_->lane(other);
    const TaskId opposite_task = to.front;
    const Real from_tail = line_->tail(from.front);
    const Real to_tail = line_->tail(opposite_task);
    const Real tail_without_opposite =
        opposite_task == line_->no_task() ? to_tail : line_->tail_after(opposite_task);

    // The paths along the lanes alone rule out most moves, before any edge is read.
    const Real rejection_limit = total_ * thresholds_.front();
    const Real least_head = head_in(current.task, to, 0);
    const bool may_move = least_head * to_tail < rejection_limit;
    const bool may_exchange = opposite_task != line_->no_task() &&
                              least_head * tail_without_opposite < rejection_limit &&
                              head_in(opposite_task, from, 0) * from_tail < rejection_limit;
    if (!may_move && !may_exchange) return;
    Detached moved{current.task, other, line_->inflow(current.task, to)};
    const Real moved_head = head_of(moved);
    if (moved_head * tail_without_opposite >= rejection_limit) return;
    moved.outflow = line_->outflow(current.task, to);

    const Real through_current = head_of(current) * (current.outflow + from_tail);
    if (may_move && accepts(through_current + (to.head * to_tail),
                            (moved_head * (moved.outflow + to_tail)) + (from.head * from_tail))) {
      current = moved;
      return;
    }
    const Real through_moved = moved_head * (moved.outflow + tail_without_opposite);
    if (!may_exchange || through_moved >= rejection_limit || !line_->is_ready(opposite_task)) return;
    const Real opposite_head = head_in(opposite_task, from, line_->inflow(opposite_task, from));
    if (opposite_head * from_tail >= rejection_limit) return;
    if (accepts(through_current + ((line_->inflow(opposite_task, to) + to.head) * to_tail),
                through_moved + (opposite_head * (line_->outflow(opposite_task, from) + from_tail)))) {
      line_->detach(opposite_task);
      line_->pass(opposite_task, current.lane, opposite_head);
      current = moved;
    }
  }

  SweepLine<Real>* line_;
  std::size_t lane_count_;
  Random* random_;
  std::array<Real, kQuantiles> thresholds_{};
  Real total_ = 0;
};

}  // namespace weft
