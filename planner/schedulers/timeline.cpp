#include "weft/schedulers/timeline.hpp"

#include <algorithm>

namespace weft {

std::size_t Timeline::span_at(Seconds time) const {
  return std::ranges::upper_bound(spans_, time, {}, &Span::start) - spans_.begin() - 1;
}

Seconds Timeline::earliest_start(Seconds ready, Seconds length, const Resources& needs) const {
  // Nothing is ever freed, so a stretch that had no room for a task has none for the next one like it.
  for (FullStretch& full : full_stretches_) {
    if (full.needs == needs && full.length == length && full.from <= ready && ready <= full.to) {
      return full.to = search(full.to, length, needs);
    }
  }
  const Seconds start = search(ready, length, needs);
  if (start > ready) full_stretches_.at(searches_++ % full_stretches_.size()) = {needs, length, ready, start};
  return start;
}

Seconds Timeline::search(Seconds ready, Seconds length, const Resources& needs) const {
  Seconds start = ready;
  // The last span has the whole node free.
  for (std::size_t index = span_at(ready); index + 1 < spans_.size(); ++index) {
    const Seconds span_end = spans_[index + 1].start;
    if (!spans_[index].free.covers(needs)) {
      start = span_end;
    } else if (start + length <= span_end && start < span_end) {
      break;
    }
  }
  return start;
}

Seconds Timeline::free_from(const Resources& needs) const {
  std::size_t index = spans_.size() - 1;
  while (index > 0 && spans_[index - 1].free.covers(needs)) --index;
  return spans_[index].start;
}

std::size_t Timeline::split_at(Seconds time) {
  const std::size_t index = span_at(time);
  if (spans_[index].start == time) return index;
  spans_.insert(spans_.begin() + static_cast<std::ptrdiff_t>(index) + 1, {time, spans_[index].free});
  return index + 1;
}

void Timeline::merge_with_previous(std::size_t index) {
  if (index > 0 && spans_[index - 1].free == spans_[index].free) {
    spans_.erase(spans_.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

void Timeline::reserve(Seconds start, Seconds end, const Resources& needs) {
  const std::size_t first = split_at(start);
  if (start == end) {
    Span instant = spans_[first];
    instant.free -= needs;
    spans_.insert(spans_.begin() + static_cast<std::ptrdiff_t>(first), instant);
    return;
  }
  split_at(end);
  std::size_t index = first;
  for (; spans_[index].start < end; ++index) spans_[index].free -= needs;
  // Merged spans let a search cross a long busy stretch in one step.
  merge_with_previous(index);
  merge_with_previous(first);
}

}  // namespace weft
