#pragma once

#include <functional>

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
  Coordinator(const Costs& costs, const Plan& plan, Fleet& fleet, journal::Writer& journal,
              Observer observer);

  /// Runs the plan and ends the journal. `startup` is how long it took to get here.
  void run(Seconds startup);

 private:
  struct Ending {
    RunState state;
    std::string reason;
  };

  void step();
  void on_report(const AgentReport& report);
  void on_lost(const AgentLost& lost);
  /// Whether a signal to stop comes in a moment, in which case the run is now stopping.
  bool stop_follows();
  void end_attempt(const wire::TaskEnded& report, Outcome outcome);
  void stop(Ending ending);
  void carry_out(const Commands& commands);
  void update_forecast();
  void record(journal::Record record);

  const Costs* costs_;
  const Plan* plan_;
  Fleet* fleet_;
  journal::Writer* journal_;
  Observer observer_;
  Engine engine_;
  os::Stopwatch clock_;
  Seconds next_tick_{0};
  Seconds next_forecast_{0};
  std::optional<Ending> early_ending_;
  Seconds give_up_ = kNever;
};

}  // namespace weft
