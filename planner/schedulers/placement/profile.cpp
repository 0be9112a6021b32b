#include "planner/schedulers/placement/profile.hpp"

#include <algorithm>
#include <cmath>

namespace weft {

Seconds Profile::held_until(Seconds start, Seconds end) {
  return start < end ? end : Seconds(std::nextafter(start.count(), std::numeric_limits<double>::max()));
}

Profile::Cursor Profile::find(Seconds time) const {
  const auto first_start = [](const std::vector<Level>& chunk) { return chunk.front().start; };
  const auto chunk = first_start(chunks_.back()) <= time
                         ? chunks_.end() - 1
                         : std::ranges::upper_bound(chunks_, time, {}, first_start) - 1;
  const auto level = std::ranges::upper_bound(*chunk, time, {}, &Level::start) - 1;
  return {static_cast<std::size_t>(chunk - chunks_.begin()),
          static_cast<std::size_t>(level - chunk->begin())};
}

bool Profile::pass_obstacle(Cursor& cursor, Seconds end, const Resources& needs) const {
  while (true) {
    const bool is_obstacle = !at(cursor).free.covers(needs);
    cursor = next(cursor);
    if (is_obstacle) return true;
    if (cursor.chunk == chunks_.size() || at(cursor).start >= end) return false;
  }
}

std::optional<Seconds> Profile::obstacle_until(Seconds start, Seconds length, const Resources& needs) const {
  Cursor cursor = find(start);
  if (!pass_obstacle(cursor, start + length, needs)) return std::nullopt;
  while (!at(cursor).free.covers(needs)) cursor = next(cursor);
  return at(cursor).start;
}

Seconds Profile::earliest_start(Seconds ready, Seconds length, const Resources& needs) const {
  for (Cursor cursor = find(ready); pass_obstacle(cursor, ready + length, needs);) ready = at(cursor).start;
  return ready;
}

void Profile::reserve(Seconds start, Seconds end, const Resources& needs) {
  change(start, end, [&](Seconds, Seconds, Resources& free) { free -= needs; });
}

void Profile::release(Seconds start, Seconds end, const Resources& needs) {
  change(start, end, [&](Seconds, Seconds, Resources& free) { free += needs; });
}

void Profile::release_all() {
  const Resources capacity = chunks_.back().back().free;
  chunks_.resize(1);
  chunks_.front().assign(1, {Seconds{0}, capacity});
}

Profile::Cursor Profile::split_at(Seconds time) {
  constexpr std::ptrdiff_t kHalfChunk = 32;
  const Cursor cursor = find(time);
  if (at(cursor).start == time) return cursor;
  std::vector<Level>& chunk = chunks_[cursor.chunk];
  chunk.insert(chunk.begin() + static_cast<std::ptrdiff_t>(cursor.index) + 1, {time, at(cursor).free});
  if (std::ssize(chunk) < 2 * kHalfChunk) return next(cursor);
  std::vector<Level> later_half(chunk.begin() + kHalfChunk, chunk.end());
  chunk.resize(kHalfChunk);
  chunks_.insert(chunks_.begin() + static_cast<std::ptrdiff_t>(cursor.chunk) + 1, std::move(later_half));
  return find(time);
}

void Profile::merge_with_previous(Cursor cursor) {
  if (cursor.chunk == 0 && cursor.index == 0) return;
  std::vector<Level>& chunk = chunks_[cursor.chunk];
  const Level& previous = cursor.index > 0 ? chunk[cursor.index - 1] : chunks_[cursor.chunk - 1].back();
  if (previous.free != at(cursor).free) return;
  chunk.erase(chunk.begin() + static_cast<std::ptrdiff_t>(cursor.index));
  if (chunk.empty()) chunks_.erase(chunks_.begin() + static_cast<std::ptrdiff_t>(cursor.chunk));
}

}  // namespace weft
