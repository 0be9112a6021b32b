#pragma once

#include <optional>
#include <set>
#include <vector>

#include "weft/model/workflow.hpp"

namespace weft::engine {

/// The timers of tasks with `wait`. A task's timer starts when the first task of its `after` ends. Once it
/// has run out, the task starts without the others.
class JoinTimers {
 public:
  /// Does nothing if the task has had a timer before. Time counts from the next `take_expired`.
  void start(TaskId task, Seconds timeout);
  bool has_expired(TaskId task) const { return !expired_.empty() && expired_.contains(task); }
  Seconds next_expiry() const { return timers_.empty() ? kNever : timers_.begin()->first; }
  std::optional<TaskId> take_expired(Seconds now);
  void clear() { timers_.clear(); }

 private:
  std::set<TaskId> started_;
  std::set<TaskId> expired_;
  /// Each has its timeout. The events that start a timer do not say what time it is.
  std::vector<std::pair<Seconds, TaskId>> new_;
  std::set<std::pair<Seconds, TaskId>> timers_;
};

}  // namespace weft::engine
