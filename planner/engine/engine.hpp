#pragma once

#include <memory>

#include "planner/engine/attempt_handler.hpp"
#include "planner/engine/dispatch/dispatcher.hpp"
#include "planner/engine/replanning/plan_updater.hpp"
#include "planner/engine/speculator.hpp"

namespace weft::engine {

/// The state machine of a run. It has no clock and does nothing by itself. Its driver, which is the
/// coordinator or the simulator, tells it what has happened and then calls `decide` to learn what to do.
///
/// This class only hands each event to the part that deals with it. docs/architecture.md lists the parts.
class Engine {
 public:
  /// The costs must outlive it.
  Engine(const Costs& costs, const Plan& plan, EngineOptions options = {});

  // What earlier jobs of the run did. These come before the first decision.
  /// The task has used up this many retries, or with `for_good` has failed.
  void on_failed_before(TaskId task, int failures, bool for_good) {
    attempts_.on_failed_before(task, failures, for_good);
  }
  void on_iterations_done_before(TaskId task, int iterations) { state_.loops.set(task, iterations); }
  /// The task must be ready, or have succeeded and be making a lost file again. An earlier coordinator
  /// started it at that time, and it runs there.
  Attempt adopt(const StartAttempt& start, Seconds started) { return attempts_.adopt(start, started); }
  /// The task must await its check. It has succeeded, and runs again only if a node-local output is needed
  /// and no copy is found.
  void on_succeeded_before(TaskId task) {
    flow_.on_checked(task, TaskState::succeeded);
    ready_.invalidate_queues();
  }
  /// A node that has just joined has what the file's writer wrote in its valid result.
  void on_copy_found(FileId file, NodeId node, Bytes size) {
    state_.stager.on_copy_found(file, node, size);
    ready_.invalidate_queues();
  }
  /// Works out which tasks and files are still needed. `decide` does that too, but a driver that puts off
  /// deciding must call this, or the end of an attempt may remove files that others read.
  void recover_if_due(Seconds now) {
    if (state_.limits.allows_starts() && !ready_.are_queues_valid()) recovery_.recover(now);
  }

  // Attempts and transfers.
  /// A running attempt has waited in Slurm's queue and only now begun, perhaps on another node.
  void on_attempt_began(TaskId task, NodeId node, Seconds now) { attempts_.on_began(task, node, now); }
  /// The attempt must be running. If its task has a second attempt, that takes its place, whatever the
  /// outcome.
  void on_attempt_ended(const AttemptEnd& end);
  /// A node has held the attempt for too long, and gives it back unstarted.
  void on_attempt_returned(Attempt attempt) { attempts_.on_returned(attempt.task); }
  /// The file must be on its way to the node.
  void on_transfer_ended(FileId file, NodeId node, Arrived arrived, Seconds now);
  /// Notices tasks that are overdue. Call it at least every `tick_interval`.
  void on_tick(Seconds now);

  // With EngineOptions::runs_second_attempts.
  /// Null if the task has none. For the calls below it must have one.
  const Speculator::SecondAttempt* second_attempt_of(TaskId task) const {
    return speculator_.second_of(task);
  }
  /// Stops the first attempt. Once that has ended, report this success with `on_attempt_ended`.
  void on_second_succeeded(TaskId task) { speculator_.on_succeeded(task); }
  void stop_second_attempt(TaskId task) { speculator_.stop(task); }
  /// It has ended or its node is lost, and it does not count.
  void discard_second_attempt(TaskId task, Seconds now) { speculator_.discard(task, now); }

  // Nodes.
  /// End the node's attempts first, except those that may yet return with it. Tasks that have it as a partner
  /// are stopped, unless they are `spared`. Transfers to it are dropped, but those from it must still be
  /// reported.
  void on_node_lost(NodeId node, std::span<const TaskId> spared = {}) {
    recovery_.on_node_lost(node, spared);
  }
  /// The node must be lost. With `kept_files`, it still has the files that it had then.
  void on_node_rejoined(NodeId node, bool kept_files) { recovery_.on_node_rejoined(node, kept_files); }
  /// One of the `spare_nodes` is gone for good.
  void on_node_given_back(NodeId node, Seconds now) { recovery_.on_node_given_back(node, now); }

  // With EngineOptions::further_jobs. The job must be queued, and is known by its first node.

  /// Slurm now expects the job to start then.
  void on_job_expected(NodeId node, Seconds start, Seconds now) {
    provisioner_.on_job_expected(node, start, now);
  }
  /// All its nodes can run tasks, until the deadline.
  void on_job_started(NodeId node, const Resources& each, Seconds deadline, Seconds now) {
    provisioner_.on_job_started(node, each, deadline, now);
  }
  /// The job will not start. With `is_for_good`, nor would any other of its kind.
  void on_job_failed(NodeId node, bool is_for_good, Seconds now) {
    provisioner_.on_job_failed(node, is_for_good, now);
  }

  /// This one is for a job that an earlier coordinator asked for at that time. It then counts as queued.
  void on_job_inherited(NodeId node, const Resources& each, Seconds length, Seconds asked) {
    provisioner_.on_job_inherited(node, each, length, asked);
  }

  // Requests from outside.
  /// Starts nothing more, and cancels the pending tasks. Running attempts must still be reported.
  void on_stop();
  /// Cancels one task, which blocks those that need it. If it is running, its attempt must still be reported.
  void cancel(TaskId task) { flow_.cancel({&task, 1}); }
  /// Takes back the ends of these tasks, which `find_retry_scope` gives, and plans the rest of the run again.
  /// No replan may be under way.
  ReplanResult retry(const std::vector<TaskId>& tasks, Seconds now);
  /// No task starts that is expected to end later, and at that time the running ones are stopped.
  void set_deadline(Seconds deadline) { state_.limits.set_deadline(deadline); }
  /// This holds for the tasks that have no checkpoint of their own.
  void set_default_checkpoint(const Checkpoint& checkpoint) {
    state_.limits.set_default_checkpoint(checkpoint);
  }

  // With EngineOptions::checks_tasks.
  /// The tasks that have begun to wait for `on_checked` since the last call.
  std::vector<TaskId> take_unchecked() { return flow_.take_unchecked(); }
  /// With `running`, the task may start. With any other state, it ends in that without running.
  void on_checked(TaskId task, TaskState next) { flow_.on_checked(task, next); }
  /// Takes back the leave to start. The task must be pending, and then waits for `on_checked` again.
  void check_again(TaskId task) { flow_.check_again(task); }

  // Growth.
  /// Whether the workflow may now grow by what this task has read.
  bool can_grow_at(TaskId task) const;
  /// Adds tasks, files or nodes, and plans the rest of the run again. In `grown`, the old ones come first and
  /// keep their numbers. `expanders` are the tasks that had read what is added, if any, with how they end.
  /// The old costs must last until this returns, and no replan may be under way.
  ReplanResult grow(const Costs& grown, std::span<const std::pair<TaskId, Outcome>> expanders, Seconds now);

  // Decisions.
  Commands decide(Seconds now);
  /// The commands that have followed from events alone, which `decide` would give first.
  Commands take_commands() { return std::exchange(state_.commands, {}); }
  /// The driver gives this to `plan_the_rest`, on any thread, and the result to `on_replanned`.
  std::optional<ReplanInput> replan_input_if_due(Seconds now) { return plan_updater_.input_if_due(now); }
  /// Gives what the user should be told, if anything.
  std::optional<Replan> on_replanned(const ReplanResult& result, Seconds now) {
    return plan_updater_.on_replanned(result, now);
  }
  /// When `decide` will have something to do even if nothing happens.
  Seconds next_wake() const;
  Seconds tick_interval(Seconds now) const { return state_.replan_trigger.slack(now); }

  // Questions.
  /// The tables, for reading.
  const EngineState& state() const { return state_; }
  bool finished() const { return state_.tasks.unfinished_count() == 0; }
  /// False for a report that is stale or repeated.
  bool is_running(Attempt attempt, NodeId node) const;
  std::vector<Attempt> running_on(NodeId node) const;
  bool has_ready_task() const;
  /// Nothing is running, and nothing more can start before the deadline.
  bool is_out_of_time() const;
  /// A task that only lost nodes can run.
  std::optional<TaskId> stranded_task() const { return placer_.stranded_task(); }
  std::vector<NodeId> spare_nodes(Seconds now) const;

 private:
  void follow_job_plan(Seconds now);

  EngineState state_;
  Placer placer_{state_};
  ReadyTasks ready_{state_, placer_};
  Throttles throttles_{state_, ready_};
  TaskFlow flow_{state_, ready_, throttles_};
  AttemptHandler attempts_{state_, placer_, ready_, throttles_, flow_};
  Recovery recovery_{state_, placer_, ready_, throttles_, flow_};
  std::unique_ptr<DispatchPolicy> policy_;
  Dispatcher dispatcher_{state_, placer_, ready_, throttles_, *policy_};
  Speculator speculator_{state_, placer_, ready_, throttles_};
  Provisioner provisioner_{state_, ready_, recovery_};
  PlanUpdater plan_updater_{state_, placer_, ready_, throttles_, recovery_, *policy_, provisioner_};
  /// A Plan has no jobs, so an elastic run makes its own before it starts anything.
  bool needs_job_plan_ = state_.jobs.is_elastic();
};

}  // namespace weft::engine
