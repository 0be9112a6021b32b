#pragma once

#include "runtime/coordinator/expander.hpp"
#include "runtime/coordinator/survival/second_attempts.hpp"
#include "runtime/coordinator/time_limit.hpp"

namespace weft {

/// Passes what agents report of attempts and transfers to the record of results, the journal and the engine.
class ReportHandler {
 public:
  ReportHandler(RunContext& run, StartOrders& start_orders, SecondAttempts& seconds, Expander& expander,
                TimeLimit& time_limit, Drivers& drivers, bool tasks_are_jobs)
      : run_(&run),
        start_orders_(&start_orders),
        seconds_(&seconds),
        expander_(&expander),
        time_limit_(&time_limit),
        drivers_(&drivers),
        tasks_are_jobs_(tasks_are_jobs) {}

  /// It drops the reports that are stale or repeated.
  void on_reports(NodeId node, const wire::Reports& reports);
  /// Ends attempts that their node will not report, and has their ranks on other nodes killed. If the loss is
  /// no fault of theirs, `reason_to_stop` says what happened.
  void end_attempts_on(NodeId node, const std::vector<Attempt>& attempts,
                       const std::optional<std::string>& reason_to_stop);
  /// Call this first when a node is lost.
  void end_second_attempts_on(NodeId node);
  /// Fails an attempt whose input could not be brought to its node.
  void fail_for_missing_input(const StartAttempt& start);

 private:
  void on_job_news(const wire::JobNews& news);
  void on_fetched(NodeId node, const wire::FetchEnded& report);
  /// If the task has a second attempt, that takes this one's place.
  void end_attempt(NodeId node, const wire::AttemptReport& report);
  void record_end(NodeId node, const wire::AttemptReport& report);
  /// Ends an attempt that its node will not report.
  void end_attempt(NodeId node, Attempt attempt, Outcome outcome, std::string cause);

  RunContext* run_;
  StartOrders* start_orders_;
  SecondAttempts* seconds_;
  Expander* expander_;
  TimeLimit* time_limit_;
  Drivers* drivers_;
  bool tasks_are_jobs_;
  /// Why each file last failed to reach each node.
  std::map<std::pair<FileId, NodeId>, std::string> transfer_errors_;
};

}  // namespace weft
