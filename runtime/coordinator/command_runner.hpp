#pragma once

#include <functional>

#include "runtime/coordinator/allocations.hpp"
#include "runtime/coordinator/drivers/drivers.hpp"
#include "runtime/coordinator/node_release.hpp"
#include "runtime/coordinator/start_orders.hpp"
#include "runtime/coordinator/survival/second_attempts.hpp"
#include "runtime/coordinator/time_limit.hpp"

namespace weft {

/// Asks the engine what to do, and turns its commands into journal records and orders for agents.
class CommandRunner {
 public:
  CommandRunner(RunContext& run, StartOrders& start_orders, SecondAttempts& seconds, TimeLimit& time_limit,
                const NodeRelease& release, Allocations& allocations, Drivers& drivers, bool tasks_are_jobs)
      : run_(&run),
        start_orders_(&start_orders),
        seconds_(&seconds),
        time_limit_(&time_limit),
        release_(&release),
        allocations_(&allocations),
        drivers_(&drivers),
        tasks_are_jobs_(tasks_are_jobs) {}

  /// Carries out all that can be done now, writes it down, and then sends the orders.
  void decide(bool is_growth_waiting);

  /// Does the same for what has followed from events, but starts nothing.
  void flush();
  /// Checks the tasks that have become ready, and those that become ready by that. It starts nothing. A task
  /// for which `has_result` is true ends at once as a success.
  void check_all(const std::function<bool(TaskId)>& has_result = {});

  /// These attempts lack an input, so they were not sent to their nodes. The caller must fail them.
  std::vector<StartAttempt> take_unstageable() { return std::exchange(unstageable_, {}); }
  bool has_unstageable() const { return !unstageable_.empty(); }

 private:
  /// Tells the engine which of the tasks that have become ready need to run. False if there was none.
  bool check_tasks(bool is_idle, const std::function<bool(TaskId)>& has_result = {});
  results::Placement placement_of(const StartAttempt& start) const;
  void carry_out_all(const Commands& commands);
  void carry_out(const StartAttempt& start);
  void carry_out(const StopAttempt& stop);
  void carry_out(const StartTransfer& transfer);
  void carry_out(const RemoveFile& removal);
  void carry_out(const FinishTask& finished);
  void carry_out(const ReopenTask& reopening);
  void carry_out(const QuarantineNode& change);
  void carry_out(const AskForJob& ask) { allocations_->carry_out(ask); }
  void carry_out(const EndJob& end) { allocations_->carry_out(end); }

  RunContext* run_;
  StartOrders* start_orders_;
  SecondAttempts* seconds_;
  TimeLimit* time_limit_;
  const NodeRelease* release_;
  Allocations* allocations_;
  Drivers* drivers_;
  bool tasks_are_jobs_;
  std::vector<StartAttempt> unstageable_;
};

}  // namespace weft
