#include "planner/engine/state/join_timers.hpp"

namespace weft::engine {

void JoinTimers::start(TaskId task, Seconds timeout) {
  if (started_.insert(task).second) new_.emplace_back(timeout, task);
}

std::optional<TaskId> JoinTimers::take_expired(Seconds now) {
  for (const auto& [timeout, task] : std::exchange(new_, {})) timers_.emplace(now + timeout, task);
  if (next_expiry() > now) return std::nullopt;
  const TaskId task = timers_.extract(timers_.begin()).value().second;
  expired_.insert(task);
  return task;
}

}  // namespace weft::engine
