#pragma once

#include <functional>
#include <future>
#include <map>

#include "planner/engine/engine.hpp"
#include "runtime/coordinator/start_orders.hpp"
#include "runtime/fleet/agents.hpp"
#include "runtime/growth/dynamic_workflow.hpp"
#include "runtime/journal/journal.hpp"
#include "runtime/results/recording/result_keeper.hpp"
#include "runtime/wire/timing.hpp"

namespace weft {

/// Drives the engine with what agents report, gives them its orders, and journals all that happens. It has no
/// socket and no clock: its times are counted from its plan, which the journal must hold.
class Coordinator {
 public:
  /// Called often, with the run's time and, if an attempt just ended, its task and number in the status.
  using Observer = std::function<void(const RunStatus&, Seconds, std::optional<Attempt>)>;

  struct Ending {
    RunState state;
    std::string reason;
    /// Another job could go on with it, and would find the node-local files saved.
    bool is_out_of_time = false;
  };
  struct Options {
    Policy policy = Policy::adaptive;
    wire::Timing timing;
    /// Deferred, a replan takes no thread, and is ready at the next `act`.
    std::launch replanning = std::launch::async;
    Observer observer = [](const RunStatus&, Seconds, std::optional<Attempt>) {};
    /// It is done by then.
    Seconds time_limit = kNever;
    /// If this is given, it gives back the others once they are spare.
    std::optional<NodeId> own_node;
    bool tasks_are_jobs = false;
  };

  /// The costs are of what is `left` of the workflow, on the agents' nodes in their order. All of these must
  /// outlive it.
  Coordinator(DynamicWorkflow& workflow, ResultKeeper& results, const Costs& costs, const Plan& plan,
              Agents& agents, journal::Writer& journal, Options options);

  void on_event(const AgentEvent& event, Seconds now);
  void on_stop_request(std::string reason, Seconds now);
  /// After events, and by `next_act` in any case.
  void act(Seconds now);
  Seconds next_act() const;
  bool is_done() const {
    return engine_.finished() || now_ >= std::min(give_up_, options_.time_limit) ||
           (saving_on_ && saving_on_->empty());
  }
  /// Once it is done.
  Ending ending() const;

  const PerNode<double>& node_slowdowns() const { return engine_.state().estimator.node_slowdowns(); }

 private:
  /// Of a lost node.
  struct Absence {
    Seconds since{0};
    /// How many new agents have been tried on it.
    int tries = 0;
    Seconds last_try = -kNever;
  };

  // coordinator.cpp: what agents report.
  void on(const AgentJoined& joined);
  void on(const AgentReport& report);
  void on(const AgentLost& lost);
  void on_job_news(const wire::JobNews& news);
  void on_fetched(NodeId node, const wire::FetchEnded& report);
  void end_attempt(NodeId node, const wire::AttemptReport& report);
  /// For an attempt that its node will not report.
  void end_attempt(NodeId node, Attempt attempt, Outcome outcome, std::string cause);
  void stop(Ending ending);

  // acting.cpp: what the engine decides.
  void carry_out(const Commands& commands);
  /// Tells the engine which of the tasks that have become ready need to run. False if there was none to tell
  /// of.
  bool check_tasks(bool is_idle);
  void decide();
  void carry_out_one(const StartAttempt& start);
  void carry_out_one(const StartTransfer& transfer);
  void carry_out_one(const RemoveFile& removal);
  void carry_out_one(const FinishTask& finished);
  void carry_out_one(const ReopenTask& reopening);
  void carry_out_one(const QuarantineNode& change);
  void carry_out_one(const StopAttempt& stop);
  void add_results_so_far(wire::StartTask& start) const;
  void adopt_replan_if_ready();
  void tend_lost_nodes();

  // growing.cpp: what tasks have read.
  void grow_if_due();
  void grow(std::vector<ExpansionRequest> expansion_inputs);

  // leaving.cpp: giving up nodes, and the job itself.
  void inherit_progress();
  Seconds deadline() const;
  void count_unsaved(TaskId writer, const AttemptStatus& success);
  void begin_saving();
  void give_back_spare_nodes();

  // The engine numbers the tasks that are left, and the record and the status all of them.
  TaskId in_whole(TaskId task) const { return journal_->status().tasks_of_epoch[task]; }
  TaskId in_left(TaskId task) const {
    const PerTask<TaskId>& left = journal_->status().tasks_of_epoch;
    return static_cast<TaskId>(std::ranges::lower_bound(left, task) - left.begin());
  }
  const TaskStatus& status_of(TaskId task) const { return journal_->status().tasks[in_whole(task)]; }
  const std::string& name_of(NodeId node) const { return costs_->platform().nodes[node].name; }
  wire::Orders& orders_for(NodeId node) { return *outbox_[node].mutable_orders(); }
  void record(journal::Record record);
  void record_change(NodeId node, NodeState state, const std::string& why);

  DynamicWorkflow* workflow_;
  ResultKeeper* results_;
  /// Those of the grown workflow, once it has grown.
  std::unique_ptr<Costs> own_costs_;
  const Costs* costs_;
  Agents* agents_;
  journal::Writer* journal_;
  Options options_;
  Engine engine_;
  StartOrders start_orders_;
  Seconds now_{0};
  Seconds next_tick_{0};
  std::future<ReplanResult> replan_;
  /// By the tasks' numbers in what is left.
  std::vector<ExpansionRequest> expansion_inputs_;
  Seconds next_growth_{0};
  /// What the next decision has for each agent.
  std::map<NodeId, wire::ToAgent> outbox_;
  std::vector<StartAttempt> unstageable_;
  std::vector<Attempt> unannounced_;
  /// Why each file last failed to reach each node.
  std::map<std::pair<FileId, NodeId>, std::string> transfer_errors_;
  std::map<NodeId, Absence> absences_;
  Seconds last_progress_{0};
  std::optional<Ending> early_ending_;
  Seconds give_up_ = kNever;
  /// The node-local files that may have to be saved, and their total size.
  std::unordered_map<FileId, Bytes> unsaved_;
  double unsaved_bytes_ = 0;
  /// The nodes that have yet to answer, once time has run out.
  std::optional<std::set<NodeId>> saving_on_;
  std::set<NodeId> given_back_;
  Seconds next_look_for_spares_{5};
};

}  // namespace weft
