#pragma once

#include "planner/engine/state/engine_state.hpp"

namespace weft::engine {

class Dispatcher;

/// How a run treats its plan. There is a subclass in policies/ for each value of Policy.
class DispatchPolicy {
 public:
  explicit DispatchPolicy(EngineState& state) : state_(&state) {}
  DispatchPolicy(const DispatchPolicy&) = delete;
  DispatchPolicy& operator=(const DispatchPolicy&) = delete;
  virtual ~DispatchPolicy() = default;

  /// Starts all that can start now, and moves tasks between nodes as the policy sees fit.
  virtual void dispatch(Dispatcher& dispatcher, Seconds now) = 0;
  /// The node has started all that it can for now.
  virtual void on_node_served(NodeId node, Seconds now) = 0;
  /// Whether a task may leave its node for a faster one, to end before the deadline.
  virtual bool moves_tasks() const = 0;
  /// Whether a replan changes where tasks run. If not, it only gives a new forecast.
  virtual bool adopts_replans() const = 0;
  /// Some node has tasks that wait for room or for data, and the policy may yet move them.
  virtual bool has_backlog() const = 0;

  /// Whether the node should keep its room for an earlier task in the order of priority, instead of starting
  /// this one. A task only ever waits for an earlier one, so no two wait for each other.
  bool is_reserved_against(TaskId task, NodeId node, Seconds now);

 protected:
  EngineState& state() const { return *state_; }

 private:
  /// Whether the task should wait for `awaited`, which comes earlier on its node but is not ready.
  virtual bool waits_for(TaskId awaited, TaskId task, NodeId node, Seconds now) const = 0;
  /// Whether nodes should keep room for a gang that is not ready yet.
  virtual bool expects_gang(TaskId gang, Seconds now) const = 0;

  bool is_reserved_for_gang(TaskId task, NodeId node, Seconds now) const;

  EngineState* state_;
};

}  // namespace weft::engine
