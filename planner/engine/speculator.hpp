#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "planner/engine/dispatch/throttles.hpp"

namespace weft::engine {

/// Gives a task that lags far behind its like a second attempt, in room that no other task wants. The tables
/// know only the first attempt, and the room that the second takes. If the first ends before the second is
/// discarded, the second takes its place there. So the task is running for as long as either attempt is.
class Speculator {
 public:
  struct SecondAttempt {
    Attempt attempt;
    NodeId node{};
    Seconds started{0};
    bool is_stopped = false;
    bool has_succeeded = false;
  };

  Speculator(EngineState& state, Placer& placer, ReadyTasks& ready, Throttles& throttles);
  void on_grown();

  /// Call this once all other tasks that can start have started.
  void start_if_due(Seconds now);
  /// Stops the second attempts whose task is called off, or whose time is up.
  void stop_if_due(Seconds now);

  /// Null if the task has none.
  const SecondAttempt* second_of(TaskId task) const;
  /// Learns how long the task's like takes, if this was a success.
  void learn(const AttemptEnd& end);

  // For these, the task must have a second attempt.
  void stop(TaskId task);
  /// Stops the first attempt.
  void on_succeeded(TaskId task);
  void discard(TaskId task, Seconds now);
  /// The first attempt has ended with no result. That uses no retry, and counts against no node.
  void replace_first(const AttemptEnd& first);

 private:
  /// The members of a step that have succeeded.
  struct Like {
    double count = 0;
    /// The sum of their run times, each over what the costs said.
    double ratios = 0;
  };

  Seconds expected_time(TaskId task, NodeId node) const;
  bool lags(TaskId task, Seconds now) const;
  bool has_room(TaskId task, NodeId node, Seconds now);
  /// The node where a fresh attempt would end first, if that is before the running one.
  std::optional<NodeId> best_node(TaskId task, Seconds now);
  void try_second(TaskId task, Seconds now);
  void start(TaskId task, NodeId node, Seconds now);

  EngineState* state_;
  Placer* placer_;
  ReadyTasks* ready_;
  Throttles* throttles_;
  bool is_wanted_ = false;
  Seconds next_look_{0};
  std::map<TaskId, SecondAttempt> seconds_;
  /// By the step's name, as members with different needs have different steps.
  std::unordered_map<std::string, Like> likes_;
  /// The nodes where each task has lagged, or has had its chance of a second attempt.
  std::unordered_map<TaskId, std::vector<NodeId>> tried_;
};

}  // namespace weft::engine
