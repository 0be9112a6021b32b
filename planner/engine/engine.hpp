#pragma once

#include <deque>
#include <set>
#include <tuple>
#include <vector>

#include "weft/engine/agenda.hpp"
#include "weft/engine/commands.hpp"
#include "weft/engine/drift.hpp"
#include "weft/engine/pace.hpp"
#include "weft/engine/replanning.hpp"
#include "weft/engine/setbacks.hpp"
#include "weft/engine/supply.hpp"

namespace weft {

struct EngineOptions {
  Policy policy = Policy::adaptive;
  /// Nodes can hold brief tasks until a core is free, which hides the round trip between them.
  bool nodes_hold_tasks = false;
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

  /// Notices what is overdue. It should come again within `patience`.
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
  Commands decide(Seconds now);

  /// If a replan is due. The driver gives it to `plan_the_rest`, and the result, whenever it has it, to
  /// `on_replanned`.
  std::optional<Situation> situation_to_replan(Seconds now);
  /// Gives what the user should be told, if anything.
  std::optional<Replan> on_replanned(const Revision& revision, Seconds now);

  /// False for a report that is stale or repeated.
  bool is_running(Attempt attempt, NodeId node) const;
  bool is_coming(FileId file, NodeId node) const { return supply_.is_coming(file, node); }
  std::vector<NodeId> fetchers_from(NodeId source) const { return supply_.fetchers_from(source); }
  std::vector<Attempt> running_on(NodeId node) const;
  bool finished() const { return unsettled_ == 0; }
  /// When `decide` has something to do even if nothing happens.
  Seconds next_wake() const {
    return sooner(health_.next_pardon(), pauses_.empty() ? kNever : pauses_.begin()->first);
  }
  /// A task that only lost nodes can run.
  std::optional<TaskId> stranded_task() const;
  bool is_suspect(TaskId task) const { return setbacks_.is_suspect(task); }
  Seconds patience(Seconds now) const { return drift_.slack(now); }
  /// The makespan by the latest plan.
  Seconds forecast() const { return drift_.forecast(); }
  const PerNode<double>& node_slowdowns() const { return pace_.node_slowdowns(); }
  /// By the priority that they have now.
  const std::vector<TaskId>& order() const { return agenda_.order(); }

 private:
  struct TaskProgress {
    TaskState state = TaskState::pending;
    bool has_succeeded = false;
    /// Its last attempt succeeded, even if it is pending again.
    bool stands = false;
    bool is_paused = false;
    int attempts = 0;
    std::uint32_t awaited_parents = 0;
    Seconds started{0};
  };
  struct NodeProgress {
    /// Below zero while it holds tasks.
    Resources free;
    /// Oldest first, so those that it holds are last.
    std::vector<TaskId> running;
    bool may_hold = true;
    bool is_stirred = false;
    /// Its key in `idle_`, while it is there.
    std::optional<double> idle_rank;
    /// While it is lost: the files that it held, each with the attempt that wrote it.
    std::vector<std::pair<FileId, Attempt>> held;
  };
  struct Bargain {
    TaskId task;
    Slot slot;
  };

  // engine.cpp: the tasks' lives.
  /// Its parents have succeeded, and it has a node.
  void queue(TaskId task);
  void release(TaskId task);
  void settle(TaskId task, TaskState state, std::optional<TaskId> blocked_by = std::nullopt);
  void succeed(const AttemptEnd& end);
  void fail(TaskId task);
  void block_after(TaskId task);
  void retry_or_fail(const AttemptEnd& end);
  /// It is no longer running, and will run again.
  void put_back(TaskId task);
  void pause(TaskId task, Seconds until);
  void end_pauses(Seconds now);
  void leave_node(TaskId task);
  void stir(NodeId node);

  // dispatch.cpp: what a node starts next.
  void dispatch(NodeId node, Seconds now);
  void dispatch_stirred(Seconds now);
  bool is_reserved_against(TaskId task, NodeId node, Seconds now);
  /// Zero if the node should not hold it.
  int lanes_for_holding(TaskId task, NodeId node) const;

  // rehoming.cpp: another node for a task whose own will not do.
  /// What speaks against the node, the gravest first: it is lost, set aside, short of memory, or has failed
  /// the task.
  using Objections = std::tuple<bool, bool, std::int64_t, std::ptrdiff_t>;
  Objections objections(TaskId task, NodeId node) const;
  bool may_move(TaskId task, NodeId node) const;
  bool is_worth_going_back(TaskId task, NodeId node, Seconds wait) const;
  bool could_run_elsewhere(TaskId task) const;
  /// How long it keeps the whole node busy, in effect.
  Seconds busy_time(TaskId task, NodeId node) const;
  /// `loads` is how long each node is busy already.
  void rehome(TaskId task, PerNode<Seconds>& loads, Seconds now);
  void rehome(TaskId task, Seconds now);
  void rehome_all(const std::vector<TaskId>& unfinished, Seconds now);

  // recovery.cpp: after a node or a file is lost or is back.
  void recover(Seconds now);
  std::optional<FileId> lost_output_needed(TaskId task, const PerTask<bool>& will_run) const;
  void reopen_writers_of_lost_files();
  void count_awaited_parents();
  bool are_outputs_in_use(TaskId task) const;

  // sharing.cpp: work for idle nodes.
  void note_idleness(NodeId node, Seconds now);
  void move(TaskId task, const Slot& slot);
  void hand_out_in_turn(Seconds now);
  void share_work(Seconds now);
  /// Before a node that has slowed down starts a task, offers that to an idle one.
  void spare_slowed_nodes(Seconds now);
  std::optional<Bargain> best_bargain_for(NodeId idle, Seconds now);
  std::optional<Bargain> first_bargain_from(NodeId busy, NodeId idle, Seconds now);
  Seconds added_sending(TaskId task, NodeId node) const;
  std::optional<Slot> better_slot(TaskId task, Seconds wait, NodeId idle, Seconds now);

  // revision.cpp: to and from a replan.
  void describe_running(Situation& situation) const;
  std::size_t adopt(const Revision& revision);

  const Costs* costs_;
  EngineOptions options_;
  Commands commands_;
  Agenda agenda_;
  NodeHealth health_;
  Setbacks setbacks_;
  Supply supply_;
  Pace pace_;
  Drift drift_;
  PerTask<TaskProgress> tasks_;  // and joins
  PerNode<NodeProgress> nodes_;
  std::vector<NodeId> stirred_;
  /// Nodes with a core that nothing is promised: under fifo by how long, else the fastest first.
  std::set<std::pair<double, NodeId>> idle_;
  /// Nodes with tasks that wait for room or data.
  std::set<NodeId> backlogged_;
  NodeId last_searched_{};
  std::deque<TaskId> unplaced_;
  /// Tasks by when they may go on.
  std::set<std::pair<Seconds, TaskId>> pauses_;
  std::vector<TaskId> stranded_;
  std::size_t unsettled_;
  bool needs_recovery_ = false;
  /// Since the last situation was taken.
  bool has_recovered_ = false;
  bool stopping_ = false;
};

}  // namespace weft
