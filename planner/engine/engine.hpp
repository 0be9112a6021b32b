#pragma once

#include <deque>
#include <set>
#include <vector>

#include "weft/engine/agenda.hpp"
#include "weft/engine/commands.hpp"
#include "weft/engine/drift.hpp"
#include "weft/engine/pace.hpp"
#include "weft/engine/replanning.hpp"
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
  void on_transfer_ended(FileId file, NodeId node, bool succeeded, Seconds now);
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
  std::vector<Attempt> running_on(NodeId node) const;
  bool finished() const { return unsettled_ == 0; }
  Seconds patience(Seconds now) const { return drift_.slack(now); }
  /// The makespan by the latest plan.
  Seconds forecast() const { return drift_.forecast(); }
  const PerNode<double>& node_slowdowns() const { return pace_.node_slowdowns(); }
  /// By the priority that they have now.
  const std::vector<TaskId>& order() const { return agenda_.order(); }

 private:
  struct TaskProgress {
    TaskState state = TaskState::pending;
    std::uint16_t attempts = 0;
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
  void leave_node(TaskId task);
  void stir(NodeId node);

  // dispatch.cpp: what a node starts next.
  void dispatch(NodeId node, Seconds now);
  void dispatch_stirred(Seconds now);
  bool is_reserved_against(TaskId task, NodeId node, Seconds now);
  /// Zero if the node should not hold it.
  int lanes_for_holding(TaskId task, NodeId node) const;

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
  std::size_t unsettled_;
  bool stopping_ = false;
};

}  // namespace weft
