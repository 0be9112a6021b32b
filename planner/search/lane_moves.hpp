#pragma once

#include <array>

#include "planner/search/cut.hpp"

namespace weft {

/// Tries moves on each task as the cut reaches it. It minimises the soft makespan, softness × log(total
/// weight), which also falls when a path that is only nearly the longest gets shorter.
template <class Real>
class LaneMoves {
 public:
  LaneMoves(Cut<Real>& cut, std::size_t lane_count, Random& random)
      : cut_(&cut), lane_count_(lane_count), random_(&random) {}

  void set_temperature(Seconds softness, Seconds temperature) {
    cut_->set_softness(softness);
    // Metropolis's rule in weights: quantiles of how far the total may grow in one move, largest first.
    for (std::size_t index = 0; index < allowances_.size(); ++index) {
      allowances_[index] =
          cut_->soft().weight_of(-temperature * std::log((static_cast<double>(index) + 0.5) / kQuantiles));
    }
    cut_->sweep(*random_, [&](TaskId task) { pass(lift(task)); });
  }

  void sweep() {
    total_ = cut_->total_weight();
    cut_->sweep(*random_, [&](TaskId task) { visit(task); });
  }

 private:
  using Lane = typename Cut<Real>::Lane;
  static constexpr std::size_t kQuantiles = 256;

  /// A task that is off its lane, as it would be in one.
  struct Lifted {
    TaskId task{};
    LaneId lane{};
    Real inflow = 0;
    Real outflow = 0;
  };

  Lifted lift(TaskId task) {
    cut_->lift(task);
    const LaneId lane = cut_->lane_of(task);
    return {task, lane, cut_->inflow(task, cut_->lane(lane))};
  }
  Real weight_in(TaskId task, const Lane& lane) const { return cut_->soft().run_weight(task, lane.kind); }
  Real head_in(TaskId task, const Lane& lane, Real inflow) const {
    return (inflow + lane.head) * weight_in(task, lane);
  }
  Real head_of(const Lifted& held) const { return head_in(held.task, cut_->lane(held.lane), held.inflow); }
  void pass(const Lifted& held) { cut_->pass(held.task, held.lane, head_of(held)); }

  void visit(TaskId task) {
    constexpr int kTries = 2;
    Lifted held = lift(task);
    if (index_of(held.lane) < lane_count_) {
      held.outflow = cut_->outflow(task, cut_->lane(held.lane));
      for (int tries = 0; tries < kTries;) {
        const LaneId lane = pick_lane(task);
        if (lane != held.lane) {
          try_lane(held, lane);
        } else if (try_giving_way(held)) {
          continue;  // it may go on giving way
        }
        ++tries;
      }
    }
    pass(held);
  }

  /// A parent's or a child's, the faster of two, or any, each a third of the time.
  LaneId pick_lane(TaskId task) {
    const auto neighbours = cut_->soft().parents_and_children(task);
    const std::uint32_t way = random_->below(3);
    if (way == 0 && !neighbours.empty()) {
      const LaneId lane = cut_->lane_of(neighbours[random_->below(neighbours.size())].task);
      if (index_of(lane) < lane_count_) return lane;
    }
    const LaneId one{random_->below(lane_count_)};
    const LaneId other{random_->below(lane_count_)};
    return way == 1 && weight_in(task, cut_->lane(other)) < weight_in(task, cut_->lane(one)) ? other : one;
  }

  /// Takes the weights of the paths that a move changes. It refuses an infinite one, as on a node that cannot
  /// hold the task.
  bool accepts(Real before, Real after) {
    const Real total = std::max(total_ - before, Real{0}) + after;
    const bool is_allowed = total < std::max(total_, before) * allowances_[random_->below(kQuantiles)];
    if (is_allowed) total_ = total;
    return is_allowed;
  }

  /// Lets the next task of its lane go first.
  bool try_giving_way(const Lifted& held) {
    const Lane& lane = cut_->lane(held.lane);
    const TaskId next = lane.front;
    if (!cut_->is_ready(next)) return false;
    const Real next_inflow = cut_->inflow(next, lane);
    const Real next_head = head_in(next, lane, next_inflow);
    const Real before = (head_of(held) * held.outflow) + ((next_inflow + head_of(held)) * cut_->tail(next));
    const Real after =
        (next_head * cut_->outflow(next, lane)) +
        ((held.inflow + next_head) * weight_in(held.task, lane) * (held.outflow + cut_->tail_after(next)));
    if (!accepts(before, after)) return false;
    cut_->lift(next);
    cut_->pass(next, held.lane, next_head);
    return true;
  }

  /// Moves it to the other lane, or else exchanges it with the task at that lane's front.
  void try_lane(Lifted& held, LaneId other) {
    const Lane& from = cut_->lane(held.lane);
    const Lane& to = cut_->lane(other);
    const TaskId rival = to.front;
    const Real from_tail = cut_->tail(from.front);
    const Real to_tail = cut_->tail(rival);
    const Real tail_without_rival = rival == cut_->no_task() ? to_tail : cut_->tail_after(rival);

    // Most moves are hopeless by the lanes' own paths, before any edge is read.
    const Real cannot_improve = total_ * allowances_.front();
    const Real least_head = head_in(held.task, to, 0);
    const bool may_move = least_head * to_tail < cannot_improve;
    const bool may_exchange = rival != cut_->no_task() && least_head * tail_without_rival < cannot_improve &&
                              head_in(rival, from, 0) * from_tail < cannot_improve;
    if (!may_move && !may_exchange) return;
    Lifted moved{held.task, other, cut_->inflow(held.task, to)};
    const Real moved_head = head_of(moved);
    if (moved_head * tail_without_rival >= cannot_improve) return;
    moved.outflow = cut_->outflow(held.task, to);

    const Real through_held = head_of(held) * (held.outflow + from_tail);
    if (may_move && accepts(through_held + (to.head * to_tail),
                            (moved_head * (moved.outflow + to_tail)) + (from.head * from_tail))) {
      held = moved;
      return;
    }
    const Real through_moved = moved_head * (moved.outflow + tail_without_rival);
    if (!may_exchange || through_moved >= cannot_improve || !cut_->is_ready(rival)) return;
    const Real rival_head = head_in(rival, from, cut_->inflow(rival, from));
    if (rival_head * from_tail >= cannot_improve) return;
    if (accepts(through_held + ((cut_->inflow(rival, to) + to.head) * to_tail),
                through_moved + (rival_head * (cut_->outflow(rival, from) + from_tail)))) {
      cut_->lift(rival);
      cut_->pass(rival, held.lane, rival_head);
      held = moved;
    }
  }

  Cut<Real>* cut_;
  std::size_t lane_count_;
  Random* random_;
  std::array<Real, kQuantiles> allowances_{};
  Real total_ = 0;
};

}  // namespace weft
