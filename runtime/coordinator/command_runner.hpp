#pragma once

#include "runtime/coordinator/node_release.hpp"
#include "runtime/coordinator/start_orders.hpp"
#include "runtime/coordinator/time_limit.hpp"

namespace weft {

/// Asks the engine what to do, and turns its commands into journal records and orders for agents.
class CommandRunner {
 public:
  CommandRunner(RunContext& run, StartOrders& start_orders, TimeLimit& time_limit, const NodeRelease& release,
                bool tasks_are_jobs)
      : run_(&run),
        start_orders_(&start_orders),
        time_limit_(&time_limit),
        release_(&release),
        tasks_are_jobs_(tasks_are_jobs) {}

  /// Carries out all that can be done now, writes it down, and then sends the orders.
  void decide(bool is_growth_waiting);

  /// Has the other nodes of the lost node's tasks kill their ranks, which nothing else would end.
  void end_ranks_started_from(NodeId lost);

  /// These attempts lack an input, so they were not sent to their nodes. The caller must fail them.
  std::vector<StartAttempt> take_unstageable() { return std::exchange(unstageable_, {}); }
  bool has_unstageable() const { return !unstageable_.empty(); }

 private:
  /// Tells the engine which of the tasks that have become ready need to run. False if there was none.
  bool check_tasks(bool is_idle);
  void carry_out_all(const Commands& commands);
  void carry_out(const StartAttempt& start);
  void carry_out(const StopAttempt& stop);
  void carry_out(const StartTransfer& transfer);
  void carry_out(const RemoveFile& removal);
  void carry_out(const FinishTask& finished);
  void carry_out(const ReopenTask& reopening);
  void carry_out(const QuarantineNode& change);

  RunContext* run_;
  StartOrders* start_orders_;
  TimeLimit* time_limit_;
  const NodeRelease* release_;
  bool tasks_are_jobs_;
  std::vector<StartAttempt> unstageable_;
  /// For each task of several nodes, the $WEFT_ATTEMPT_ID of its latest attempt.
  std::map<TaskId, std::string> attempt_ids_;
};

}  // namespace weft
