#pragma once

#include "planner/engine/replanning/replan_trigger.hpp"
#include "planner/engine/staging/data_stager.hpp"
#include "planner/engine/state/cost_tracker.hpp"
#include "planner/engine/state/dependency_tracker.hpp"
#include "planner/engine/state/holds.hpp"
#include "planner/engine/state/job_table.hpp"
#include "planner/engine/state/loop_tracker.hpp"
#include "planner/engine/state/node_pool.hpp"
#include "planner/engine/state/run_limits.hpp"
#include "planner/engine/state/runtime_estimator.hpp"
#include "planner/engine/state/task_table.hpp"

namespace weft::engine {

struct EngineOptions {
  Policy policy = Policy::adaptive;
  /// A node can hold short tasks until it has a free core, which hides the round trip between them.
  bool nodes_hold_tasks = false;
  /// If false, the driver makes sure that each task finds its node-local inputs.
  bool files_travel = true;
  /// A task whose parents have ended waits until the driver has checked whether it needs to run.
  bool checks_tasks = false;
  /// The driver can run a second attempt beside a task's first.
  bool runs_second_attempts = false;
  /// With these, the run is elastic: it asks for further jobs, and ends them. The policy must be adaptive.
  const JobKinds* further_jobs = nullptr;
};

/// Under such a policy each task has its node from the start. Otherwise it gets one only when it is ready.
inline bool follows_plan(Policy policy) { return policy != Policy::fifo; }

/// The tables that the engine's parts share. Each table guards its own data, and none of them calls a part.
struct EngineState {
  EngineState(const Costs& first_costs, const Plan& plan, EngineOptions engine_options);
  EngineState(const EngineState&) = delete;
  EngineState& operator=(const EngineState&) = delete;
  ~EngineState() = default;

  /// Makes room for new tasks, files and nodes. No task is queued afterwards, so a recovery must follow.
  void grow(const Costs& grown);

  const Workflow& workflow() const { return costs->workflow(); }
  const Graph& graph() const { return costs->graph(); }
  const Rules& rules_of(TaskId task) const { return workflow().rules_of(task); }
  const Node& node(NodeId id) const { return costs->platform().nodes[id]; }
  /// The task gets no further attempt.
  bool is_called_off(TaskId task) const { return limits.is_stopping() || tasks[task].is_cancelled; }
  /// The task has `speculate`, and two attempts of it would share no file that they write.
  bool may_speculate(TaskId task) const;
  /// What an attempt of this length adds to the bill, if the run pays by the task.
  double price_of(TaskId task, Seconds length) const;
  /// When a task on the node must begin to save its state, for the run's deadline or that of the node's job.
  Seconds time_to_save(const Checkpoint& checkpoint, NodeId id) const;
  Seconds deadline_on(NodeId id) const;
  /// The task loses its work since then if it is cut off. A loop with node-local outputs loses all its
  /// iterations.
  Seconds start_of_unsaved_work(TaskId task) const;
  /// Whether a task that is stopped now is stopped for the time limit of a further job.
  bool is_at_limit_of_job(TaskId task, Seconds now) const;

  /// Asks the driver to stop the task's running attempt.
  void stop_attempt(TaskId task);
  void stop_all_attempts();

  const Costs* costs;
  EngineOptions options;
  /// What the driver is to do next.
  Commands commands;

  TaskTable tasks;
  DependencyTracker dependencies;
  Holds holds;
  RetryTracker retries;
  LoopTracker loops;
  RunQueues queues;
  NodePool nodes;
  NodeHealth health;
  DataStager stager;
  RuntimeEstimator estimator;
  ReplanTrigger replan_trigger;
  CostTracker spending;
  RunLimits limits;
  JobTable jobs;
};

}  // namespace weft::engine
