#include "planner/schedulers/placement/gaps.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace weft {
namespace {

/// Hashes a gap's index, which keeps the treap shallow without a random number generator.
std::uint32_t heap_priority(std::uint32_t index) {
  index *= 0x9E3779B1U;
  return (index ^ (index >> 15U)) * 0x85EBCA77U;
}

}  // namespace

Seconds Gaps::search(Seconds ready, Seconds length) const {
  while (const Index found = first_with_room(ready + length, length)) {
    const Gap& gap = gaps_[found];
    const Seconds start = later(ready, gap.from);
    if (start + length <= gap.to) return start;
    // The task seemed to fit only because of rounding.
    ready = gap.to;
  }
  return later(ready, open_from_);
}

Gaps::Index Gaps::first_with_room(Seconds earliest_end, Seconds length) const {
  const auto has_room_below = [&](Index gap) { return gaps_[gap].most_room_below >= length; };
  // Descend to the earliest gap that ends late enough, and that has room itself or in its right subtree.
  Index found = kNone;
  for (Index at = root_; has_room_below(at);) {
    const Gap& gap = gaps_[at];
    const bool ends_too_early = gap.to < earliest_end;
    if (!ends_too_early && (gap.room >= length || has_room_below(gap.right))) found = at;
    at = ends_too_early ? gap.right : gap.left;
  }
  while (found != kNone && gaps_[found].room < length) {
    found = gaps_[found].right;
    while (has_room_below(gaps_[found].left)) found = gaps_[found].left;
  }
  return found;
}

void Gaps::fill_inside(Seconds from, Seconds to) {
  Index holder = kNone;
  for (Index at = root_; at != kNone;) {
    if (gaps_[at].from <= from) holder = at;
    at = gaps_[at].from <= from ? gaps_[at].right : gaps_[at].left;
  }
  const Gap whole = gaps_[holder];
  const bool keeps_front = is_worth_keeping(whole.from, from);
  set_bounds(holder, keeps_front ? whole.from : to, keeps_front ? from : whole.to);
  summarize_upward(holder);
  if (keeps_front && is_worth_keeping(to, whole.to)) insert_after(holder, to, whole.to);
}

void Gaps::append(Seconds from, Seconds to) {
  if (gaps_.empty()) gaps_.emplace_back();
  insert_after(last_, from, to);
  last_end_ = to;
}

void Gaps::insert_after(Index previous, Seconds from, Seconds to) {
  const auto gap = static_cast<Index>(gaps_.size());
  gaps_.emplace_back();
  set_bounds(gap, from, to);
  Index* link = previous == kNone ? &root_ : &gaps_[previous].right;
  gaps_[gap].parent = previous;
  for (; *link != kNone; link = &gaps_[*link].left) gaps_[gap].parent = *link;
  *link = gap;
  if (previous == last_) last_ = gap;
  while (gap != root_ && heap_priority(gap) > heap_priority(gaps_[gap].parent)) rotate_up(gap);
  summarize_upward(gap);
}

void Gaps::set_bounds(Index gap, Seconds from, Seconds to) {
  gaps_[gap].from = from;
  gaps_[gap].to = to;
  // Adding a length to a start rounds, so a task may fit that is slightly longer than the difference.
  const Seconds rounding_error =
      (Seconds(std::nextafter(to.count(), std::numeric_limits<double>::max())) - to) / 2;
  gaps_[gap].room = is_worth_keeping(from, to) ? to - from + rounding_error : Seconds{-1};
}

void Gaps::rotate_up(Index gap) {
  const Index parent = gaps_[gap].parent;
  const Index grandparent = gaps_[parent].parent;
  const bool is_left = gaps_[parent].left == gap;
  Index& inner = is_left ? gaps_[gap].right : gaps_[gap].left;
  (is_left ? gaps_[parent].left : gaps_[parent].right) = inner;
  if (inner != kNone) gaps_[inner].parent = parent;
  inner = parent;
  gaps_[parent].parent = gap;
  gaps_[gap].parent = grandparent;
  if (grandparent == kNone) {
    root_ = gap;
  } else {
    (gaps_[grandparent].left == parent ? gaps_[grandparent].left : gaps_[grandparent].right) = gap;
  }
  summarize(parent);
}

/// Recomputes `most_room_below`, and says whether it changed.
bool Gaps::summarize(Index gap) {
  Gap& at = gaps_[gap];
  const Seconds most = std::max({at.room, gaps_[at.left].most_room_below, gaps_[at.right].most_room_below});
  return std::exchange(at.most_room_below, most) != most;
}

void Gaps::summarize_upward(Index gap) {
  while (gap != kNone && summarize(gap)) gap = gaps_[gap].parent;
  most_room_ = gaps_[root_].most_room_below;
}

}  // namespace weft
