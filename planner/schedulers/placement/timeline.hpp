#pragma once

#include <vector>

#include "planner/schedulers/placement/gaps.hpp"
#include "planner/schedulers/placement/profile.hpp"
#include "planner/schedulers/placement/shapes.hpp"

namespace weft {

/// The reservations on one node, and the search for a free interval among them. Every demand must fit the
/// node's capacity.
class Timeline {
 public:
  Timeline(const Resources& capacity, const Shapes& shapes);

  /// The first time from `ready` on when the demand is free for all of `length`.
  Seconds earliest_start(Seconds ready, Seconds length, const Demand& demand) const {
    const Seconds start = gaps_for(demand).first_fit(ready, length);
    const bool is_certain = trials_ == 0 && (is_exclusive_ || !demand.exceeds_shape);
    return is_certain ? start : pass_obstacles(start, length, demand);
  }
  /// A lower bound on `earliest_start`, found in constant time.
  Seconds earliest_start_bound(Seconds ready, Seconds length, const Demand& demand) const {
    return gaps_for(demand).first_fit_bound(ready, length);
  }
  /// The time after which the demand's shape is always free.
  Seconds free_from(const Demand& demand) const { return gaps_for(demand).open_from(); }

  /// No trial reservation may be open.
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

  /// The node runs one task at a time, so one index serves all shapes, and the profile holds only trial
  /// reservations.
  bool is_exclusive_;
  int trials_ = 0;
  /// The first shape's gaps are stored inline, because most workflows have only one shape.
  Gaps first_gaps_;
  std::vector<Gaps> other_gaps_;
  Profile profile_;
  /// The shapes, limited to this node's capacity.
  std::vector<Resources> shapes_;
};

}  // namespace weft
