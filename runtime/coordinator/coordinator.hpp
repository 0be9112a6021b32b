#pragma once

#include <functional>
#include <future>
#include <map>

#include "weft/coordinator/fleet.hpp"
#include "weft/engine/engine.hpp"
#include "weft/journal/journal.hpp"

namespace weft {

/// Drives the engine with real agents and a real clock, and journals all that happens.
class Coordinator {
 public:
  /// Called often, with the time and the attempt that just ended, if one did.
  using Observer = std::function<void(const RunStatus&, Seconds, std::optional<Attempt>)>;

  /// The platform's nodes are the fleet's, in order. All arguments must outlive it.
  Coordinator(const Costs& costs, const Plan& plan, Policy policy, Fleet& fleet, journal::Writer& journal,
              Observer observer);

  /// Runs the plan and ends the journal. `startup` is how long it took to get here.
  void run(Seconds startup);
  const PerNode<double>& node_slowdowns() const { return engine_.node_slowdowns(); }

 private:
  struct Ending {
    RunState state;
    std::string reason;
  };

  /// Waits for events, and tells the engine of all that have come.
  void listen();
  void on_reports(NodeId node, const wire::Reports& reports);
  void on_fetched(NodeId node, const wire::FetchEnded& report);
  void on_lost(const AgentLost& lost);
  /// Whether a signal to stop comes in a moment, in which case the run is now stopping.
  bool stop_follows();
  void end_attempt(NodeId node, const wire::TaskEnded& report, Outcome outcome);
  /// For an attempt that its node will not report.
  void end_attempt(NodeId node, Attempt attempt, Outcome outcome, std::string cause);
  void stop(Ending ending);
  void act();
  /// Gives the attempts that cannot start.
  std::vector<StartAttempt> carry_out(const Commands& commands);
  void adopt_replan_if_ready();
  void record(journal::Record record);

  const Costs* costs_;
  const Plan* plan_;
  Fleet* fleet_;
  journal::Writer* journal_;
  Observer observer_;
  Engine engine_;
  os::Stopwatch clock_;
  Seconds next_tick_{0};
  std::future<Revision> revision_;
  std::vector<Attempt> unannounced_;
  /// Why each file last failed to reach each node.
  std::map<std::pair<FileId, NodeId>, std::string> transfer_errors_;
  std::optional<Ending> early_ending_;
  Seconds give_up_ = kNever;
};

}  // namespace weft
