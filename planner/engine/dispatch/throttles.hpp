#pragma once

#include <map>
#include <set>
#include <unordered_set>

#include "planner/engine/dispatch/ready_tasks.hpp"
#include "planner/engine/dispatch/resource_pools.hpp"

namespace weft::engine {

/// Keeps the tasks of each category within their `max_parallel`, and all within their resources. A task
/// counts while it runs. A sub-workflow counts through its end task, from when it is read until it has ended.
class Throttles {
 public:
  Throttles(EngineState& state, ReadyTasks& ready) : state_(&state), ready_(&ready), pools_(state, ready) {}

  /// Holds the task if starting it would pass a limit, and says whether it did.
  bool hold_if_full(TaskId task);
  void on_started(TaskId task);
  /// Call this whenever the task's state, or a parent's, has changed.
  void update(TaskId task);
  /// Lifts all holds without queueing the tasks. It is for callers that are about to give tasks new ranks.
  void forget_waiting();

  /// A second attempt counts like a task, but gets only a place that no task waits for.
  bool has_room_for_second(TaskId task, NodeId node);
  void on_second_started(TaskId task, NodeId node);
  /// With `goes_on`, it is the first attempt that has ended, and the second takes its place.
  void on_second_over(TaskId task, bool goes_on);

 private:
  struct Throttle {
    int running = 0;
    std::set<std::pair<Rank, TaskId>> waiting;
  };

  /// Null if the task has none.
  Throttle* throttle_of(TaskId task);
  void wake_one(Throttle& throttle);
  /// A sub-workflow that was read before a resume counts only once one of its tasks starts.
  bool awaits_entry(TaskId end_task) const;
  /// The end tasks of the sub-workflows that would begin to count if this task started.
  std::vector<TaskId> unentered_around(TaskId task) const;

  EngineState* state_;
  ReadyTasks* ready_;
  ResourcePools pools_;
  /// By category.
  std::map<std::string, Throttle> throttles_;
  std::unordered_set<TaskId> counted_;
  std::unordered_set<TaskId> entered_;
};

}  // namespace weft::engine
