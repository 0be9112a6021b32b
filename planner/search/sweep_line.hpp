#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "planner/search/lanes.hpp"
#include "planner/search/path_weights.hpp"

namespace weft {

/// A plan in lanes, with a line that sweeps across it, alternately forward and backward.
///
/// A path follows edges and lanes from the plan's start to its end, and the longest path is the makespan. As
/// in job-shop scheduling, tasks have heads and tails, here as sums of path weights (see PathWeights). The
/// head of a task that the line has passed is the total weight of the paths up to its end. The tail of a task
/// that is still ahead is the total weight of the paths from its start on, which the previous sweep computed.
///
/// Every path crosses the line once, so a move at the line changes the total weight by a few products of
/// heads and tails. "Start", "end" and "before" are meant in the direction of the sweep.
template <class Real>
class SweepLine {
 public:
  struct Lane {
    /// The head and the end time of the lane's last passed task.
    Real head = 0;
    Seconds end{0};
    /// The lane's first task that is ahead of the line.
    TaskId front{};
    NodeId node{};
    std::uint32_t kind = 0;
  };

  SweepLine(const Costs& costs, const Lanes& lanes, const Schedule& schedule, std::vector<TaskId> by_start)
      : costs_(&costs),
        weights_(costs),
        order_(std::move(by_start)),
        tasks_(order_.size() + 1),
        makespan_(makespan_of(schedule)) {
    for (const LaneId lane : IdRange<LaneId>(lanes.count_with_joins())) {
      const NodeId node = lanes.node_of(lane);
      lanes_.add({.node = node, .kind = index_of(lane) < lanes.count() ? costs.kinds().of(node) : 0});
    }
    const PerTask<LaneId> assigned = lanes.assign_lanes(schedule, order_);
    for (const TaskId task : order_) tasks_[task].lane = assigned[task];
  }

  /// This invalidates the tails. One sweep without moves restores them.
  void set_smoothing(Seconds smoothing) {
    weights_.set_smoothing(smoothing);
    // Dividing both ends by the square root of the longest path's weight centres the heads and tails in the
    // range of Real.
    empty_weight_ = weights_.weight_of(-makespan_ / 2);
    tasks_[no_task()].paths.fill(empty_weight_);
  }

  /// Calls `visit` with each task as the line reaches it. `visit` must pass the task, and may pass others
  /// first.
  template <class Visit>
  void sweep(Random& random, Visit visit) {
    ++sweeps_;
    for (Lane& lane : lanes_) lane = {empty_weight_, Seconds{0}, no_task(), lane.node, lane.kind};
    std::for_each(order_.rbegin(), order_.rend(), [&](TaskId task) {
      tasks_[task].next = std::exchange(lanes_[tasks_[task].lane].front, task);
    });
    passed_.clear();
    for (const TaskId task : order_) {
      if (!is_passed(task)) visit(task);
    }
    makespan_ = std::ranges::max_element(lanes_, {}, &Lane::end)->end;
    reverse(random);
  }

  const PathWeights<Real>& weights() const { return weights_; }
  /// The sentinel at the front of an empty lane. Its tail is the weight of an empty path.
  TaskId no_task() const { return static_cast<TaskId>(order_.size()); }
  const Lane& lane(LaneId id) const { return lanes_[id]; }
  LaneId lane_of(TaskId task) const { return tasks_[task].lane; }
  Real tail(TaskId task) const { return tasks_[task].paths[side(opposite(direction_))]; }
  Real tail_after(TaskId task) const { return tail(tasks_[task].next); }
  /// The weight of the paths that would enter the task over its edges, and that would leave it, if it were in
  /// this lane.
  Real inflow(TaskId task, const Lane& lane) const { return flow(task, lane.node, direction_); }
  Real outflow(TaskId task, const Lane& lane) const { return flow(task, lane.node, opposite(direction_)); }
  bool is_ready(TaskId task) const {
    return task != no_task() && std::ranges::all_of(weights_.before(task, direction_),
                                                    [&](const auto& other) { return is_passed(other.task); });
  }

  /// Takes the task off the front of its lane.
  void detach(TaskId task) { lanes_[tasks_[task].lane].front = tasks_[task].next; }
  /// Appends a detached task to this lane, just behind the line.
  void pass(TaskId task, LaneId id, Real head) {
    Lane& lane = lanes_[id];
    Seconds start = lane.end;
    for (const auto& other : weights_.before(task, direction_)) {
      const TaskState& earlier = tasks_[other.task];
      start = later(start, earlier.end + weights_.transfer_time(other, earlier.node, lane.node));
    }
    TaskState& state = tasks_[task];
    state.paths[side(direction_)] = lane.head = head;
    state.end = lane.end = start + costs_->run_times(task)[lane.kind];
    state.lane = id;
    state.node = lane.node;
    state.passed_in = sweeps_;
    passed_.push_back({.task = task, .start = start});
  }

  // These are valid only between sweeps.
  Seconds makespan() const { return makespan_; }
  /// The sum of the weights of all paths.
  Real total_weight() const {
    return std::accumulate(lanes_.begin(), lanes_.end(), Real{0},
                           [&](Real sum, const Lane& lane) { return sum + (lane.head * empty_weight_); });
  }
  void copy_to(Assignment& assignment) const {
    assignment.order = order_;
    if (direction_ == Direction::backward) std::ranges::reverse(assignment.order);
    for (const TaskId task : order_) assignment.nodes[task] = tasks_[task].node;
  }

 private:
  struct TaskState {
    /// The task's head in each direction, from the last sweep in that direction.
    std::array<Real, 2> paths{};
    Seconds end{0};
    LaneId lane{};
    NodeId node{};
    TaskId next{};
    std::uint32_t passed_in = 0;
  };
  struct Passed {
    TaskId task{};
    std::uint32_t bucket = 0;
    Seconds start{0};
  };

  static std::size_t side(Direction direction) { return static_cast<std::size_t>(direction); }
  bool is_passed(TaskId task) const { return tasks_[task].passed_in == sweeps_; }
  Real flow(TaskId task, NodeId node, Direction direction) const {
    Real sum = 0;
    for (const auto& other : weights_.before(task, direction)) {
      const TaskState& state = tasks_[other.task];
      sum += state.paths[side(direction)] * weights_.transfer_weight(other, state.node, node);
    }
    return sum;
  }

  /// Orders the next sweep by a random moment in each task's run, latest first. That keeps the line near one
  /// point in time, yet lets a task meet other neighbours in every sweep. The counting sort is stable, so the
  /// order stays topological.
  void reverse(Random& random) {
    const std::size_t buckets = 2 * order_.size();
    const double buckets_per_second =
        makespan_.count() > kLeastMakespan ? static_cast<double>(buckets) / makespan_.count() : 0;
    bucket_starts_.assign(buckets + 2, 0);
    for (Passed& passed : passed_) {
      const Seconds end = tasks_[passed.task].end;
      const Seconds moment = sooner(end, passed.start + ((end - passed.start) * random.fraction()));
      passed.bucket = static_cast<std::uint32_t>(moment.count() * buckets_per_second);
      ++bucket_starts_[passed.bucket + 1];
    }
    std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
    for (const Passed& passed : passed_)
      order_[order_.size() - 1 - bucket_starts_[passed.bucket]++] = passed.task;
    direction_ = opposite(direction_);
  }

  static constexpr double kLeastMakespan = 1e-100;

  const Costs* costs_;
  PathWeights<Real> weights_;
  std::vector<TaskId> order_;
  PerTask<TaskState> tasks_;
  IdVector<LaneId, Lane> lanes_;
  Direction direction_ = Direction::forward;
  std::uint32_t sweeps_ = 0;
  Seconds makespan_;
  Real empty_weight_ = 1;
  std::vector<Passed> passed_;
  std::vector<std::uint32_t> bucket_starts_;
};

}  // namespace weft
