#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "weft/base/units.hpp"

namespace weft {

/// The stretches of time in which a node has room, indexed so that the first long enough is found in
/// logarithmic time. They only ever shrink.
class Gaps {
 public:
  /// With `keeps_instants`, the moment between two adjacent tasks stays a gap, for tasks of no length.
  explicit Gaps(bool keeps_instants) : keeps_instants_(keeps_instants) {}

  /// There is room for good from here on.
  Seconds open_from() const { return open_from_; }
  /// No later than `first_fit`, and nearly always the same, with no search.
  Seconds first_fit_bound(Seconds ready, Seconds length) const {
    return may_fit_inside(ready, length) ? ready : later(ready, open_from_);
  }
  /// The first start from `ready` on with room for all of `length`.
  Seconds first_fit(Seconds ready, Seconds length) const {
    return may_fit_inside(ready, length) ? search(ready, length) : later(ready, open_from_);
  }
  /// The stretch must lie within one gap.
  void fill(Seconds from, Seconds to) {
    if (from < open_from_) return fill_inside(from, to);
    if (is_worth_keeping(open_from_, from)) append(open_from_, from);
    open_from_ = to;
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index kNone = 0;

  /// A node of a treap in the order of time. A gap that is used up stays, with negative room.
  struct Gap {
    Seconds from{0};
    Seconds to{0};
    Seconds room{-1};
    Seconds most_room_below{-1};
    Index left = kNone;
    Index right = kNone;
    Index parent = kNone;
  };

  bool may_fit_inside(Seconds ready, Seconds length) const {
    return length.count() <= most_room_.count() && (ready + length).count() <= last_end_.count();
  }
  bool is_worth_keeping(Seconds from, Seconds to) const { return from < to || keeps_instants_; }
  Seconds search(Seconds ready, Seconds length) const;
  Index first_with_room(Seconds earliest_end, Seconds length) const;
  void fill_inside(Seconds from, Seconds to);
  void append(Seconds from, Seconds to);
  void insert_after(Index previous, Seconds from, Seconds to);
  void set_bounds(Index gap, Seconds from, Seconds to);
  void rotate_up(Index gap);
  bool summarize(Index gap);
  void summarize_upward(Index gap);

  Seconds open_from_{0};
  Seconds last_end_{-1};
  Seconds most_room_{-1};
  bool keeps_instants_;
  Index root_ = kNone;
  Index last_ = kNone;
  /// The first stands for no gap.
  std::vector<Gap> gaps_;
};

}  // namespace weft
