#pragma once

#include <set>
#include <variant>
#include <vector>

#include "weft/model/costs.hpp"
#include "weft/model/schedule.hpp"
#include "weft/model/states.hpp"

namespace weft {

struct Attempt {
  TaskId task{};
  /// From 1.
  int number = 0;
  bool operator==(const Attempt&) const = default;
};

struct StartAttempt {
  Attempt attempt;
  NodeId node{};
  bool operator==(const StartAttempt&) const = default;
};

/// A task reached its final state.
struct SettleTask {
  TaskId task{};
  TaskState state{};
  std::optional<TaskId> blocked_by;
  bool operator==(const SettleTask&) const = default;
};

using Commands = std::vector<std::variant<StartAttempt, SettleTask>>;

/// The state of a run. Events and the time go in, commands come out; it has no clock and touches nothing.
///
/// Every task runs on its planned node. While tasks end when the plan said, each node starts them in the
/// planned order, even if a core must wait. Once the run has drifted, that order is only a priority.
class Engine {
 public:
  /// Both must outlive it.
  Engine(const Costs& costs, const Schedule& schedule);

  /// Starts the run, and must be called now and then to notice tasks that are overdue.
  Commands on_tick(Seconds now);
  /// The attempt must be running.
  Commands on_attempt_ended(Attempt attempt, Outcome outcome, Seconds now);
  /// Cancels what has not started and starts nothing more. Running attempts are still to be reported.
  Commands on_stop();

  /// False for a report that is stale or repeated.
  bool is_running(Attempt attempt, NodeId node) const;
  std::vector<Attempt> running_on(NodeId node) const;
  bool finished() const { return unsettled_ == 0; }
  /// The makespan that now seems likely.
  Seconds forecast(Seconds now) const;

 private:
  /// A place in `order_`.
  using Turn = std::size_t;

  struct TaskProgress {
    TaskState state = TaskState::pending;
    int attempts = 0;
    Turn turn = 0;
    std::size_t awaited_parents = 0;
    Seconds started{0};
  };
  struct NodeProgress {
    Resources free;
    std::set<Turn> pending;
    /// Those of `pending` whose parents have succeeded.
    std::set<Turn> ready;
    std::set<Turn> running;
  };

  NodeProgress& node_of(TaskId task) { return nodes_[(*schedule_)[task].node]; }
  Seconds planned_length(TaskId task) const { return (*schedule_)[task].end - (*schedule_)[task].start; }
  void enqueue(TaskId task);
  void settle(TaskId task, TaskState state, std::optional<TaskId> blocked_by = std::nullopt);
  /// Gives the tasks that this makes ready.
  std::vector<TaskId> succeed(TaskId task, Seconds now);
  void fail(TaskId task);
  bool is_reserved_for_earlier_task(const NodeProgress& node, Seconds now) const;
  void dispatch(NodeId node, Seconds now);

  const Costs* costs_;
  const Schedule* schedule_;
  std::vector<TaskId> order_;    // by planned start, parents first
  PerTask<TaskProgress> tasks_;  // and joins
  PerNode<NodeProgress> nodes_;
  std::size_t unsettled_;
  bool on_plan_ = true;
  bool stopping_ = false;
  Seconds succeeded_planned_{0};
  Seconds succeeded_actual_{0};
  Commands commands_;
};

}  // namespace weft
