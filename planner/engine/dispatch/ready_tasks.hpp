#pragma once

#include <deque>

#include "planner/engine/dispatch/placer.hpp"

namespace weft::engine {

/// Puts tasks whose parents have ended into their nodes' queues, and takes them out while they are held.
///
/// An event such as a lost node can make any part of the queues wrong. They are then invalid, and nothing is
/// added until Recovery rebuilds them, which happens before the next task starts.
class ReadyTasks {
 public:
  ReadyTasks(EngineState& state, Placer& placer) : state_(&state), placer_(&placer) {}

  /// Does nothing unless the task is ready.
  void release_if_ready(TaskId task);
  /// Queues the task on the node that it has been given.
  void enqueue(TaskId task);
  /// Queues a task again after an attempt, and asks for its inputs again.
  void put_back(TaskId task);
  /// Gives a ready task another node.
  void move(TaskId task, const Slot& slot);

  void hold(TaskId task, Hold reason, Seconds until = kNever);
  void lift_hold(TaskId task, Hold reason);
  void lift_expired_holds(Seconds now);

  /// The ready tasks that have no node yet, oldest first. It is empty if the policy follows a plan.
  std::deque<TaskId>& unplaced() { return unplaced_; }
  const std::deque<TaskId>& unplaced() const { return unplaced_; }

  bool are_queues_valid() const { return are_queues_valid_; }
  void invalidate_queues() { are_queues_valid_ = false; }
  /// Queues every ready task. None may be queued already.
  void rebuild_queues();

 private:
  EngineState* state_;
  Placer* placer_;
  std::deque<TaskId> unplaced_;
  bool are_queues_valid_ = true;
};

}  // namespace weft::engine
