#pragma once

#include <vector>

#include "weft/model/resources.hpp"

namespace weft {

/// What is free on one node over time.
class Timeline {
 public:
  explicit Timeline(const Resources& capacity) : spans_{{Seconds{0}, capacity}} {}

  /// The first time from `ready` on when `needs` are free for all of `length`. The node must be able to hold
  /// them.
  Seconds earliest_start(Seconds ready, Seconds length, const Resources& needs) const;
  /// The time after which `needs` are free for good.
  Seconds free_from(const Resources& needs) const;
  void reserve(Seconds start, Seconds end, const Resources& needs);

 private:
  /// Lasts until the next one starts. A task of no length leaves a span of no length, which no task may
  /// straddle.
  struct Span {
    Seconds start;
    Resources free;
  };

  std::size_t span_at(Seconds time) const;
  std::size_t split_at(Seconds time);
  void merge_with_previous(std::size_t index);

  std::vector<Span> spans_;
};

}  // namespace weft
