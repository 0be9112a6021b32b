#include "planner/schedulers/placement/timeline.hpp"

namespace weft {

Timeline::Timeline(const Resources& capacity, const Shapes& shapes)
    : is_exclusive_(shapes.lanes_in(capacity).value_or(2) <= 1),
      first_gaps_(is_exclusive_ && shapes.has_zero_length_tasks()),
      other_gaps_(is_exclusive_ ? 0 : shapes.all().size() - 1, first_gaps_),
      profile_(capacity) {
  if (is_exclusive_) return;
  for (const Resources& shape : shapes.all()) shapes_.push_back(least_of(shape, capacity));
}

Seconds Timeline::pass_obstacles(Seconds start, Seconds length, const Demand& demand) const {
  while (const auto clear = profile_.obstacle_until(start, length, demand.held)) {
    start = gaps_for(demand).first_fit(*clear, length);
  }
  return start;
}

void Timeline::reserve_share(Seconds start, Seconds end, const Demand& demand) {
  profile_.reserve(start, end, demand.held,
                   [&](Seconds from, Seconds to, const Resources& before, const Resources& after) {
                     for (std::size_t shape = 0; shape < shapes_.size(); ++shape) {
                       if (after.covers(shapes_[shape]) || !before.covers(shapes_[shape])) continue;
                       (shape == 0 ? first_gaps_ : other_gaps_[shape - 1]).fill(from, to);
                     }
                   });
}

void Timeline::reserve_on_trial(Seconds start, Seconds end, const Demand& demand) {
  profile_.reserve(start, end, demand.held);
  ++trials_;
}

void Timeline::end_trial(Seconds start, Seconds end, const Demand& demand) {
  profile_.release(start, end, demand.held);
  --trials_;
}

}  // namespace weft
