#pragma once

#include <array>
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

  /// No task of this shape can start in it.
  struct FullStretch {
    Resources needs;
    Seconds length{-1};
    Seconds from{0};
    Seconds to{0};
  };

  Seconds search(Seconds ready, Seconds length, const Resources& needs) const;
  std::size_t span_at(Seconds time) const;
  std::size_t split_at(Seconds time);
  void merge_with_previous(std::size_t index);

  std::vector<Span> spans_;
  /// From the last few searches, so that a sweep's members do not each cross the same busy stretch.
  mutable std::array<FullStretch, 8> full_stretches_{};
  mutable std::size_t searches_ = 0;
};

}  // namespace weft
