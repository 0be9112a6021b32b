#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"

namespace weft::engine {

/// Why the engine keeps a task out of its queue although its parents have ended. This is unrelated to a node
/// holding an attempt that has been sent to it (see StartAttempt::lanes).
enum class Hold : std::uint8_t {
  retry_delay,
  /// It must run again, but running tasks still read its old outputs.
  outputs_in_use,
  /// Too many tasks of its category are running.
  throttle,
  /// Too little is left of a counted resource.
  resource,
  /// It could not end before the run's deadline.
  deadline,
  /// It has read a glob, a table or a sub-workflow, and the workflow has yet to grow by that.
  expansion,
  /// The job on its node is too small for it, has too little time left, or is ending.
  job,
};

/// The tasks that are held, each with its reason.
class Holds {
 public:
  bool has(TaskId task) const { return !reasons_.empty() && reasons_.contains(task); }
  bool has(TaskId task, Hold reason) const { return has(task) && reasons_.at(task) == reason; }
  /// They are sorted.
  std::vector<TaskId> all_with(Hold reason) const;
  /// Unless `until` is given, the hold lasts until it is lifted.
  void add(TaskId task, Hold reason, Seconds until = kNever);
  /// Does nothing if the task is held for another reason.
  void lift(TaskId task, Hold reason);
  void lift_all(Hold reason) {
    std::erase_if(reasons_, [&](const auto& entry) { return entry.second == reason; });
  }

  Seconds next_expiry() const { return timers_.empty() ? kNever : timers_.begin()->first; }
  /// Lifts one hold whose time is up, and gives its task.
  std::optional<TaskId> lift_expired(Seconds now);
  void clear_timers() { timers_.clear(); }

 private:
  std::unordered_map<TaskId, Hold> reasons_;
  std::set<std::pair<Seconds, TaskId>> timers_;
};

}  // namespace weft::engine
