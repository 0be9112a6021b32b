#pragma once

#include "planner/engine/task_flow.hpp"

namespace weft::engine {

/// Decides what follows from each attempt: a success, a retry, the next iteration of a loop, or a failure.
class AttemptHandler {
 public:
  AttemptHandler(EngineState& state, Placer& placer, ReadyTasks& ready, Throttles& throttles, TaskFlow& flow)
      : state_(&state), placer_(&placer), ready_(&ready), throttles_(&throttles), flow_(&flow) {}

  Attempt adopt(const StartAttempt& start, Seconds started);
  void on_began(TaskId task, NodeId node, Seconds now);
  void on_ended(const AttemptEnd& end);
  void on_returned(TaskId task);
  void on_failed_before(TaskId task, int failures, bool for_good);

 private:
  void free_node(const AttemptEnd& end);
  bool aborts_dag(const AttemptEnd& end) const;
  void abort_dag(const AttemptEnd& end);
  void succeed(const AttemptEnd& end);
  void learn_from(const AttemptEnd& success, NodeId node);
  void end_as_cancelled(TaskId task);
  void next_iteration(TaskId task);
  void retry_or_fail(const AttemptEnd& end);
  /// The attempt was killed for memory that others used, which uses up no retry.
  void on_crowded_out(const AttemptEnd& end);
  /// The attempt was stopped or lost its node, which uses up no retry.
  void on_interrupted(const AttemptEnd& end);
  /// The task is to run again.
  void put_back(TaskId task);
  /// The same, but on another node if its own is no longer in use.
  void put_back_on_usable_node(TaskId task);
  /// Gives a hash of the task's command.
  std::size_t command_of(TaskId task);

  EngineState* state_;
  Placer* placer_;
  ReadyTasks* ready_;
  Throttles* throttles_;
  TaskFlow* flow_;
  IdVector<StepId, std::size_t> commands_;
};

}  // namespace weft::engine
