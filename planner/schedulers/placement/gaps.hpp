#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "weft/base/units.hpp"

namespace weft {

/// The idle intervals of a node, for HEFT's insertion policy. The first gap that is long enough is found in
/// logarithmic time. Gaps only ever shrink.
class Gaps {
 public:
  /// With `keeps_empty_gaps`, the moment between two adjacent tasks stays a gap, for tasks of zero length.
  explicit Gaps(bool keeps_empty_gaps) : keeps_empty_gaps_(keeps_empty_gaps) {}

  /// The start of the last gap, which never ends.
  Seconds open_from() const { return open_from_; }
  /// A lower bound on `first_fit` that needs no search. It is nearly always exact.
  Seconds first_fit_bound(Seconds ready, Seconds length) const {
    return may_fit_inside(ready, length) ? ready : later(ready, open_from_);
  }
  /// The first start from `ready` on with room for all of `length`.
  Seconds first_fit(Seconds ready, Seconds length) const {
    return may_fit_inside(ready, length) ? search(ready, length) : later(ready, open_from_);
  }
  /// Marks an interval as busy. It must lie within one gap.
  void fill(Seconds from, Seconds to) {
    if (from < open_from_) return fill_inside(from, to);
    if (is_worth_keeping(open_from_, from)) append(open_from_, from);
    open_from_ = to;
  }

 private:
  using Index = std::uint32_t;
  static constexpr Index kNone = 0;

  /// A node of a treap that is ordered by time. A gap that is used up stays in the tree, with negative room.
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
  bool is_worth_keeping(Seconds from, Seconds to) const { return from < to || keeps_empty_gaps_; }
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
  bool keeps_empty_gaps_;
  Index root_ = kNone;
  Index last_ = kNone;
  /// Index 0 is a sentinel, kNone.
  std::vector<Gap> gaps_;
};

}  // namespace weft
