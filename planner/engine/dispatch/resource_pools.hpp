#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "planner/engine/dispatch/ready_tasks.hpp"
#include "planner/model/pools.hpp"

namespace weft::engine {

/// Shares out the counted resources that tasks name, such as licences. A task holds them while it runs.
class ResourcePools {
 public:
  ResourcePools(EngineState& state, ReadyTasks& ready) : state_(&state), ready_(&ready) {}

  /// Holds the task if a pool has too little left for it, and says whether it did.
  bool hold_if_short(TaskId task);
  /// Call this whenever the task's state has changed.
  void update(TaskId task);
  /// If the task was woken for a pool, this offers whatever it has not taken to the next that waits.
  void pass_turn(TaskId task);
  /// Lifts all holds without queueing the tasks.
  void forget_waiting();

  /// Whether the pools have enough for a second attempt on the node, and no task waits for them.
  bool has_room_for_second(TaskId task, NodeId node);
  void on_second_started(TaskId task, NodeId node);
  /// With `goes_on`, it is the first attempt that has ended, and the second takes its place.
  void on_second_over(TaskId task, bool goes_on);

 private:
  struct Use {
    std::int64_t count = 0;
    std::map<std::pair<Rank, TaskId>, Draw> waiting;
  };

  std::vector<Draw> draws_for(TaskId task) const;
  std::vector<Draw> draws_on(TaskId task, NodeId node) const;
  void give_back(const std::vector<Draw>& draws);
  void wake_waiting(Use& use);

  EngineState* state_;
  ReadyTasks* ready_;
  std::map<Pool, Use> uses_;
  std::unordered_map<TaskId, std::vector<Draw>> held_;
  std::unordered_map<TaskId, std::vector<Draw>> held_by_seconds_;
  std::unordered_map<TaskId, Use*> woken_;
};

}  // namespace weft::engine
