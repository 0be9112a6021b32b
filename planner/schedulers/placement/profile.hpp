#pragma once

#include <optional>
#include <vector>

#include "weft/model/resources.hpp"

namespace weft {

/// The free resources of one node, as a step function of time. A task of zero length holds its resources for
/// the shortest representable time, so that no other task runs across that moment.
class Profile {
 public:
  explicit Profile(const Resources& capacity) : chunks_{{{Seconds{0}, capacity}}} {}

  /// If some step in the interval lacks `needs`, returns the time at which they are next free after that
  /// step.
  std::optional<Seconds> obstacle_until(Seconds start, Seconds length, const Resources& needs) const;
  /// The first time from `ready` on when `needs` are free for all of `length`. The node must be able to hold
  /// them.
  Seconds earliest_start(Seconds ready, Seconds length, const Resources& needs) const;

  /// Calls `on_step(from, to, free before, free after)` for each step that it changes.
  template <class OnStep>
  void reserve(Seconds start, Seconds end, const Resources& needs, OnStep on_step) {
    change(start, end, [&](Seconds from, Seconds to, Resources& free) {
      const Resources before = free;
      on_step(from, to, before, free -= needs);
    });
  }
  void reserve(Seconds start, Seconds end, const Resources& needs);
  void release(Seconds start, Seconds end, const Resources& needs);
  void release_all();

 private:
  /// One step, which lasts until the next one starts. In the last step the whole node is free.
  struct Level {
    Seconds start;
    Resources free;
  };
  struct Cursor {
    std::size_t chunk = 0;
    std::size_t index = 0;
  };

  template <class Change>
  void change(Seconds start, Seconds end, Change apply) {
    end = held_until(start, end);
    split_at(end);
    const Cursor first = split_at(start);
    Cursor cursor = first;
    while (at(cursor).start < end) {
      Level& level = at(cursor);
      cursor = next(cursor);
      apply(level.start, at(cursor).start, level.free);
    }
    // Merged steps let a search cross a long busy stretch at once.
    merge_with_previous(cursor);
    merge_with_previous(first);
  }

  static Seconds held_until(Seconds start, Seconds end);
  Level& at(Cursor cursor) { return chunks_[cursor.chunk][cursor.index]; }
  const Level& at(Cursor cursor) const { return chunks_[cursor.chunk][cursor.index]; }
  Cursor next(Cursor cursor) const {
    return cursor.index + 1 < chunks_[cursor.chunk].size() ? Cursor{cursor.chunk, cursor.index + 1}
                                                           : Cursor{cursor.chunk + 1, 0};
  }
  Cursor find(Seconds time) const;
  /// Moves the cursor past the first step that lacks `needs`. Returns false if there is none before `end`.
  bool pass_obstacle(Cursor& cursor, Seconds end, const Resources& needs) const;
  Cursor split_at(Seconds time);
  void merge_with_previous(Cursor cursor);

  /// The steps are stored in short chunks, so that an insertion moves few of them. No chunk is empty.
  std::vector<std::vector<Level>> chunks_;
};

}  // namespace weft
