#include "planner/engine/state/holds.hpp"

namespace weft::engine {

void Holds::add(TaskId task, Hold reason, Seconds until) {
  reasons_[task] = reason;
  if (until != kNever) timers_.emplace(until, task);
}

std::vector<TaskId> Holds::all_with(Hold reason) const {
  std::vector<TaskId> tasks;
  for (const auto& [task, held_for] : reasons_) {
    if (held_for == reason) tasks.push_back(task);
  }
  sort_and_drop_repeats(tasks);
  return tasks;
}

void Holds::lift(TaskId task, Hold reason) {
  const auto held = reasons_.find(task);
  if (held != reasons_.end() && held->second == reason) reasons_.erase(held);
}

std::optional<TaskId> Holds::lift_expired(Seconds now) {
  if (next_expiry() > now) return std::nullopt;
  const TaskId task = timers_.extract(timers_.begin()).value().second;
  reasons_.erase(task);
  return task;
}

}  // namespace weft::engine
