#pragma once

#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "planner/engine/replanning/replan_trigger.hpp"
#include "planner/engine/replanning/replanning.hpp"
#include "planner/engine/staging/data_stager.hpp"
#include "planner/engine/state/cost_tracker.hpp"
#include "planner/engine/state/dependency_tracker.hpp"
#include "planner/engine/state/retry_tracker.hpp"
#include "planner/engine/state/run_queues.hpp"
#include "planner/engine/state/runtime_estimator.hpp"
#include "weft/engine/commands.hpp"

namespace weft {

struct EngineOptions {
  Policy policy = Policy::adaptive;
  /// Nodes can hold brief tasks until a core is free, which hides the round trip between them.
  bool nodes_hold_tasks = false;
  /// Else the driver sees to it that each task finds its node-local inputs.
  bool files_travel = true;
  /// A task whose parents have ended waits until the driver has checked whether it needs to run.
  bool checks_tasks = false;
};

/// The state of a run. It has no clock and touches nothing: its driver tells it what happened, and then calls
/// `decide` for what to do.
class Engine {
 public:
  /// The costs must outlive it.
  Engine(const Costs& costs, const Plan& plan, EngineOptions options = {});
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() = default;

  /// Notices what is overdue. It should come again within `tick_interval`.
  void on_tick(Seconds now);
  /// The attempt must be running.
  void on_attempt_ended(const AttemptEnd& end);
  /// A held attempt waited too long, and its node has given it back unstarted.
  void on_attempt_returned(Attempt attempt);
  /// The file must be coming.
  void on_transfer_ended(FileId file, NodeId node, Arrived arrived, Seconds now);
  /// The attempts that ran there must have been ended. The transfers to it are void; those from it are still
  /// to be reported.
  void on_node_lost(NodeId node);
  /// The node must be lost. With `kept_files`, it still has what it held then.
  void on_node_rejoined(NodeId node, bool kept_files);
  /// Cancels what has not started and starts nothing more. Running attempts are still to be reported.
  void on_stop();
  /// A running attempt has only now begun, after a wait in a queue, and perhaps on another node.
  void on_attempt_began(TaskId task, NodeId node, Seconds now);
  /// Before the first decision: an earlier job of the run used up retries, or with `for_good` all of them.
  void on_failed_before(TaskId task, int failures, bool for_good);

  /// Before the first decision: the task's loop goes on after these.
  void on_iterations_done_before(TaskId task, int iterations);

  /// The tasks that have begun to wait for `on_checked` since the last call.
  std::vector<TaskId> take_unchecked() { return std::exchange(unchecked_, {}); }
  /// With `running` the task may start. With `succeeded` or `skipped` it ends so, as it did in an earlier
  /// run.
  void on_checked(TaskId task, TaskState next);

  // A task whose attempt `has_read` waits for `grow`.
  bool can_grow_at(TaskId task) const;
  /// The grown workflow has the same tasks and files first. The readers end with their outcomes, and the rest
  /// is planned again. The old costs must last until this returns, and no replan may be under way.
  ReplanResult grow(const Costs& grown, std::span<const std::pair<TaskId, Outcome>> readers, Seconds now);
  bool has_ready_task() const { return !backlogged_.empty() || !dirty_.empty() || !unplaced_.empty(); }
  bool has_running_task() const {
    return std::ranges::any_of(nodes_, [](const NodeProgress& node) { return !node.running.empty(); });
  }
  bool is_pending(TaskId task) const { return tasks_[task].state == TaskState::pending; }

  /// It starts no task that is expected to end later, and at that time stops those that are running.
  void set_deadline(Seconds deadline) { deadline_ = deadline; }
  /// Nothing is running, and nothing more can start before the deadline.
  bool is_out_of_time() const;
  /// One of those that were not started for it.
  std::optional<TaskId> deferred_task() const { return deferred_; }
  std::vector<std::pair<FileId, std::vector<NodeId>>> awaited_copies() const {
    return stager_.awaited_copies();
  }
  /// Those that the rest of the run has no use for, if that rest is long enough to matter.
  std::vector<NodeId> spare_nodes(Seconds now) const;
  /// Of a spare node, which is gone for good.
  void on_node_given_back(NodeId node, Seconds now);

  Commands decide(Seconds now);
  /// Those that have followed from events alone, which `decide` would give first.
  Commands take_commands() { return std::exchange(commands_, {}); }

  /// If a replan is due. The driver gives it to `plan_the_rest`, and the result, whenever it has it, to
  /// `on_replanned`.
  std::optional<ReplanInput> replan_input_if_due(Seconds now);
  /// Gives what the user should be told, if anything.
  std::optional<Replan> on_replanned(const ReplanResult& replanned, Seconds now);

  /// False for a report that is stale or repeated.
  bool is_running(Attempt attempt, NodeId node) const;
  NodeId node_of(TaskId task) const { return queues_.node_of(task); }
  bool is_coming(FileId file, NodeId node) const { return stager_.is_coming(file, node); }
  std::vector<NodeId> fetchers_from(NodeId source) const { return stager_.fetchers_from(source); }
  std::vector<Attempt> running_on(NodeId node) const;
  /// The task whose exit status ended the run.
  std::optional<TaskId> aborted_by() const { return aborted_by_; }
  /// The one that runs after all others, however they ended.
  std::optional<TaskId> last_task() const { return last_; }
  bool finished() const { return unfinished_ == 0; }
  /// When `decide` has something to do even if nothing happens.
  Seconds next_wake() const {
    const auto first_of = [](const Timers& timers) {
      return timers.empty() ? kNever : timers.begin()->first;
    };
    return sooner(health_.next_quarantine_end(), sooner(first_of(pauses_), first_of(waits_)));
  }
  /// A task that only lost nodes can run.
  std::optional<TaskId> stranded_task() const;
  bool is_suspect(TaskId task) const { return retries_.is_suspect(task); }
  Seconds tick_interval(Seconds now) const { return replan_trigger_.slack(now); }
  /// The makespan by the latest plan.
  Seconds forecast() const { return replan_trigger_.forecast(); }
  const PerNode<double>& node_slowdowns() const { return estimator_.node_slowdowns(); }
  /// By the priority that they have now.
  const std::vector<TaskId>& order() const { return queues_.order(); }

 private:
  using Timers = std::set<std::pair<Seconds, TaskId>>;
  /// For the rest of a task's `after`.
  enum class Wait : std::uint8_t { not_begun, begun, over };
  struct TaskProgress {
    TaskState state = TaskState::pending;
    bool has_succeeded = false;
    /// Its last attempt succeeded, even if it is pending again.
    bool result_is_valid = false;
    bool is_paused = false;
    /// Its parents have ended so that it is to run.
    bool is_admitted = false;
    bool awaits_check = false;
    bool counts_in_throttle = false;
    bool is_entered = false;
    Wait wait = Wait::not_begun;
    int attempts = 0;
    /// Its parents that have succeeded, and are running again for a lost file.
    std::uint32_t remade_parents = 0;
    Seconds started{0};
  };
  struct NodeProgress {
    /// Below zero while it holds tasks.
    Resources free;
    /// Oldest first, so those that it holds are last.
    std::vector<TaskId> running;
    bool may_hold = true;
    bool is_dirty = false;
    /// Its key in `idle_`, while it is there.
    std::optional<double> idle_rank;
    /// While it is lost: the files that it held, each with the attempt that wrote it.
    std::vector<std::pair<FileId, Attempt>> held;
  };
  struct Iterations {
    int done = 0;
    /// Where its node-local outputs are. Anywhere else, it starts over.
    std::optional<NodeId> state_on;
  };
  struct StealCandidate {
    TaskId task;
    Slot slot;
  };

  const Workflow& workflow() const { return costs_->workflow(); }
  const Rules& rules_of(TaskId task) const { return workflow().rules_of(task); }
  bool is_ready(TaskId task) const {
    const TaskProgress& progress = tasks_[task];
    return progress.state == TaskState::pending && progress.is_admitted && !progress.awaits_check &&
           progress.remade_parents == 0;
  }

  // engine.cpp: the tasks' lives.
  /// Its parents have succeeded, and it has a node.
  void queue(TaskId task);
  void release(TaskId task);
  void finish(TaskId task, TaskState state, std::optional<TaskId> blocked_by = std::nullopt);
  void succeed(const AttemptEnd& end);
  void fail(TaskId task);
  /// Of a task that has succeeded once more.
  void release_remade_for(TaskId task);
  void retry_or_fail(const AttemptEnd& end);
  /// It is no longer running, and will run again.
  void put_back(TaskId task);
  /// It is ready, but does not start until `take_up`.
  void set_aside(TaskId task);
  void take_up(TaskId task);
  void pause(TaskId task, Seconds until);
  void end_pauses(Seconds now);
  void leave_node(TaskId task);
  void mark_dirty(NodeId node);

  // passage.cpp: branches, joins and loops.
  /// Of a task that has ended for the first time.
  void tell_children(TaskId task);
  void review_all();
  void review_touched();
  /// Admits the task, or ends it unstarted, if it has heard enough for that.
  void review(TaskId task);
  void tend_waits(Seconds now);
  void skip(TaskId task);
  void next_iteration(const AttemptEnd& end);
  int iterations_done(TaskId task) const;
  std::optional<NodeId> node_with_loop_state(TaskId task) const;

  // growth.cpp: tasks that are added during the run.
  void take_costs(const Costs& grown);

  // dispatch.cpp: what a node starts next.
  void dispatch(NodeId node, Seconds now);
  void dispatch_stirred(Seconds now);
  bool is_reserved_against(TaskId task, NodeId node, Seconds now);
  /// Zero if the node should not hold it.
  int lanes_for_holding(TaskId task, NodeId node) const;

  /// False if it has put the task aside.
  bool clear_to_start(TaskId task, Seconds now);
  void start(TaskId task, int lanes, Seconds now);

  // gangs.cpp: tasks that span nodes.
  /// Replaces those of its partners that will not do. False if too few nodes are left.
  bool choose_extra_nodes(TaskId task);
  bool are_partners_free(TaskId task, Seconds now);
  bool is_kept_for_gang(TaskId task, NodeId node, Seconds now) const;
  void stir_gangs_on(NodeId node);
  void stop_gangs_on(NodeId node);

  // rules.cpp: throttles, aborts and the last task.
  struct Throttle {
    int running = 0;
    std::set<std::pair<Rank, TaskId>> waiting;
  };
  /// Null if it has none.
  Throttle* throttle_of(TaskId task);

  /// A task counts while it runs, and a sub-workflow from when it is read until it has ended.
  void update_throttle(TaskId task);
  /// A sub-workflow that was read before a resume counts only once one of its tasks starts.
  bool awaits_entry(TaskId task) const;
  std::vector<TaskId> unentered_around(TaskId task) const;
  void enter_around(TaskId task);
  /// Null if the task may start.
  Throttle* full_throttle_for(TaskId task);
  /// For when iterations change.
  void reopen_throttles();
  void abort(TaskId cause);
  bool is_called_off(TaskId task) const { return stopping_ || (aborted_by_ && task != last_); }
  void release_last_if_due();
  void stop_running();

  // allocation.cpp: the time and the nodes that the run has.
  bool ends_in_time(TaskId task, NodeId node, Seconds now) const;
  void move_or_defer(TaskId task, Seconds now);
  /// Of an attempt of this length, where tasks pay for themselves.
  double price_of(TaskId task, Seconds length) const;

  // rehoming.cpp: another node for a task whose own will not do.
  /// What speaks against the node, the gravest first: it is lost, set aside, short of memory, shunned, or has
  /// failed the task.
  using NodePenalty = std::tuple<bool, bool, std::int64_t, bool, std::ptrdiff_t>;
  NodePenalty penalty_of(TaskId task, NodeId node) const;
  bool may_move(TaskId task, NodeId node) const;
  bool is_worth_going_back(TaskId task, NodeId node, Seconds wait) const;
  bool could_run_elsewhere(TaskId task) const;
  /// How long it keeps the whole node busy, in effect.
  Seconds busy_time(TaskId task, NodeId node) const;
  /// `loads` is how long each node is busy already.
  void reassign(TaskId task, PerNode<Seconds>& loads, Seconds now);
  void reassign(TaskId task, Seconds now);
  void reassign_all(const std::vector<TaskId>& unfinished, Seconds now);

  // recovery.cpp: after a node or a file is lost or is back.
  void recover(Seconds now);
  std::optional<FileId> lost_output_needed(TaskId task, const PerTask<bool>& will_run) const;
  void reopen_writers_of_lost_files();
  std::optional<TaskId> count_remade_parents_of(TaskId vertex,
                                                const PerTask<std::optional<TaskId>>& causes_of_block);
  void count_remade_parents();
  bool are_outputs_in_use(TaskId task) const;

  // sharing.cpp: work for idle nodes.
  void note_idleness(NodeId node, Seconds now);
  void move(TaskId task, const Slot& slot);
  void hand_out_fifo(Seconds now);
  void share_work(Seconds now);
  /// Before a node that has slowed down starts a task, offers that to an idle one.
  void spare_slowed_nodes(Seconds now);
  std::optional<StealCandidate> best_steal_for(NodeId idle, Seconds now);
  std::optional<StealCandidate> first_steal_from(NodeId busy, NodeId idle, Seconds now);
  Seconds added_sending(TaskId task, NodeId node) const;
  std::optional<Slot> better_slot(TaskId task, Seconds wait, NodeId idle, Seconds now);

  // revision.cpp: to and from a replan.
  void describe_running(ReplanInput& input) const;
  ReplanInput replan_input_at(Seconds now, std::string reason) const;
  std::size_t adopt(const ReplanResult& replanned);

  const Costs* costs_;
  EngineOptions options_;
  Commands commands_;
  RunQueues queues_;
  NodeHealth health_;
  RetryTracker retries_;
  DataStager stager_;
  RuntimeEstimator estimator_;
  ReplanTrigger replan_trigger_;
  DependencyTracker dependencies_;
  CostTracker cost_tracker_;
  PerTask<TaskProgress> tasks_;  // and joins
  PerNode<NodeProgress> nodes_;
  std::vector<NodeId> dirty_;
  /// Nodes with a core that nothing is promised: under fifo by how long, else the fastest first.
  std::set<std::pair<double, NodeId>> idle_;
  /// Nodes with tasks that wait for room or data.
  std::set<NodeId> backlogged_;
  NodeId last_searched_{};
  std::deque<TaskId> unplaced_;
  /// Tasks by when they may go on.
  Timers pauses_;
  /// And by when they stop waiting for their parents.
  Timers waits_;
  std::vector<TaskId> new_waits_;
  std::vector<TaskId> touched_;
  std::vector<TaskId> unchecked_;
  std::map<TaskId, Iterations> iterations_;
  std::vector<TaskId> stranded_;
  std::size_t unfinished_;
  std::map<std::string, Throttle> throttles_;
  std::optional<TaskId> last_;
  std::optional<TaskId> aborted_by_;
  std::optional<TaskId> deferred_;
  Seconds deadline_ = kNever;
  bool is_past_deadline_ = false;
  bool needs_recovery_ = false;
  /// Since the last situation was taken.
  bool has_recovered_ = false;
  bool stopping_ = false;
};

}  // namespace weft
