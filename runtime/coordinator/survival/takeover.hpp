#pragma once

#include <set>

#include "runtime/coordinator/command_runner.hpp"
#include "runtime/wire/timing.hpp"

namespace weft {

/// Takes over what the agents of the job's last coordinator have: its open attempts, and its node-local
/// files.
class Takeover {
 public:
  Takeover(RunContext& run, CommandRunner& commands, StartOrders& start_orders, TimeLimit& time_limit,
           wire::Timing timing)
      : run_(&run),
        commands_(&commands),
        start_orders_(&start_orders),
        time_limit_(&time_limit),
        timing_(timing) {}

  /// Brings the engine to where the last coordinator's was. Call it before anything starts.
  void begin();
  /// Tells the engine of the files that the agent has from before.
  void on_joined(NodeId node);
  /// The agent has killed the attempts that were not adopted.
  void on_adopted(NodeId node);
  /// An open attempt cannot be adopted if, say, its task must now wait for a parent. Nothing may start until
  /// each such attempt is over, and has been undone. That goes for the last coordinator's second attempts
  /// too.
  bool is_waiting() const { return !discarded_.empty() || !with_second_attempts_.empty(); }
  void tick();

 private:
  /// Gives nothing if this run has no such task, or no such nodes for it.
  std::optional<StartAttempt> start_of(const ResultKeeper::Inherited& attempt) const;
  /// Gives false if the attempt cannot be adopted.
  bool adopt(const ResultKeeper::Inherited& attempt);
  bool has_unknown_attempt(NodeId node) const;
  /// Gives false if the copy is not what this file's writer has made, or is about to report.
  bool take_file(FileId file, TaskId writer, NodeId node, std::uint64_t version);
  void undo_discarded_if(const std::function<bool(const results::Began&)>& is_over);

  RunContext* run_;
  CommandRunner* commands_;
  StartOrders* start_orders_;
  TimeLimit* time_limit_;
  wire::Timing timing_;
  std::vector<results::Began> discarded_;
  /// The agent processes whose files the engine knows.
  std::set<std::pair<NodeId, std::uint64_t>> known_agents_;
  /// These have yet to kill attempts that are not in the record of results, as second attempts are not.
  std::set<std::pair<NodeId, std::uint64_t>> with_second_attempts_;
};

}  // namespace weft
