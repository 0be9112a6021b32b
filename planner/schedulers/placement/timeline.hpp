#pragma once

#include <vector>

#include "planner/schedulers/placement/gaps.hpp"
#include "planner/schedulers/placement/profile.hpp"
#include "planner/schedulers/placement/shapes.hpp"

namespace weft {

/// When one node has room for a task. Claims must be of tasks that the node can hold.
class Timeline {
 public:
  Timeline(const Resources& capacity, const Shapes& shapes);

  /// The first time from `ready` on when the claim is free for all of `length`.
  Seconds earliest_start(Seconds ready, Seconds length, const Demand& demand) const {
    const Seconds start = gaps_for(demand).first_fit(ready, length);
    const bool is_certain = trials_ == 0 && (is_exclusive_ || !demand.exceeds_shape);
    return is_certain ? start : pass_obstacles(start, length, demand);
  }
  /// No later than `earliest_start`, in constant time.
  Seconds earliest_start_bound(Seconds ready, Seconds length, const Demand& demand) const {
    return gaps_for(demand).first_fit_bound(ready, length);
  }
  /// The time after which the claim's shape is free for good.
  Seconds free_from(const Demand& demand) const { return gaps_for(demand).open_from(); }

  /// Not while anything is on trial.
  void reserve(Seconds start, Seconds end, const Demand& demand) {
    is_exclusive_ ? first_gaps_.fill(start, end) : reserve_share(start, end, demand);
  }
  void reserve_on_trial(Seconds start, Seconds end, const Demand& demand);
  void end_trial(Seconds start, Seconds end, const Demand& demand);

 private:
  const Gaps& gaps_for(const Demand& demand) const {
    return demand.shape == 0 || is_exclusive_ ? first_gaps_ : other_gaps_[demand.shape - 1];
  }
  Seconds pass_obstacles(Seconds start, Seconds length, const Demand& demand) const;
  void reserve_share(Seconds start, Seconds end, const Demand& demand);

  /// It runs one task at a time, so one index serves all shapes, and the profile holds only trials.
  bool is_exclusive_;
  int trials_ = 0;
  /// Kept in place, as most workflows have no other.
  Gaps first_gaps_;
  std::vector<Gaps> other_gaps_;
  Profile profile_;
  /// Cut down to this node.
  std::vector<Resources> shapes_;
};

}  // namespace weft
