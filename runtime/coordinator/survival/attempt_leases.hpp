#pragma once

#include "runtime/coordinator/report_handler.hpp"
#include "runtime/wire/timing.hpp"

namespace weft {

/// Grants patience to attempts that have run for long, so that they outlast the loss of their node for a
/// while. Such an attempt stays running in the engine until its agent returns or its patience has surely run
/// out, so no other attempt of its task can overlap it.
class AttemptLeases {
 public:
  /// `output_folder` is where agents keep what tasks print.
  AttemptLeases(RunContext& run, ReportHandler& reports, wire::Timing timing, std::string output_folder)
      : run_(&run), reports_(&reports), timing_(timing), output_folder_(std::move(output_folder)) {}

  /// Grants more patience, and ends the attempts that have used theirs up.
  void tick();
  /// Says for the user which attempts the run will wait for, if the node is lost now. It may be empty.
  std::string awaited_text(NodeId node);
  /// Ends the attempts that cannot have survived. If the loss is no fault of theirs, `reason_to_stop` says
  /// what happened.
  void on_lost(NodeId node, const std::optional<std::string>& reason_to_stop);
  /// The tasks of several nodes that have patience, and so are not stopped when one of their other nodes is
  /// lost.
  std::vector<TaskId> patient_gangs() const;
  /// Adopts the attempts that the agent has kept, and ends those that it no longer has.
  void on_joined(NodeId node);

 private:
  Seconds patience_of(TaskId task) const { return Seconds(run_->open_attempt(task).patience_seconds()); }
  bool has_expired(TaskId task, NodeId node);
  bool has_ended_with_agent(TaskId task, NodeId node);
  bool has_lost_partner(TaskId task);
  void grant_if_due(Attempt attempt, NodeId node);
  void send_patience(Attempt attempt, NodeId node);

  RunContext* run_;
  ReportHandler* reports_;
  wire::Timing timing_;
  std::string output_folder_;
  Seconds next_tick_{0};
};

}  // namespace weft
