#pragma once

#include "agent/task/stage.hpp"
#include "runtime/attempt/attempt_ended.hpp"

namespace weft::agent {

/// Fills in an attempt's report as its stages pass. The outcome is a success until `end_with` changes it.
class ReportBuilder {
 public:
  /// The start is on the coordinator's clock.
  ReportBuilder(const wire::StartTask& order, double start, std::uint64_t log_start);

  Outcome outcome() const { return outcome_of(report_.ended()); }
  bool has_ended_early() const { return outcome() != Outcome::success; }
  /// Only the first ending counts, as a later one is usually its consequence.
  void end_with(Ending ending);
  /// Notes the exit status of a stage's process, and what it used.
  void add_exit(Stage stage, const os::Exit& exit, std::int64_t peak_memory);
  /// Adds a note if the attempt used more memory than it asked for, and was not killed for that.
  void note_overrun(const wire::StartTask& order);
  /// Notes that no further process will run.
  void end_processes(std::uint64_t log_end);

  wire::AttemptReport& report() { return report_; }
  AttemptEnded& ended() { return *report_.mutable_ended(); }
  /// Hands the report over. The builder cannot be used after this.
  wire::AttemptReport finish(double end);

 private:
  wire::AttemptReport report_;
  double transfer_cpu_at_start_;
};

}  // namespace weft::agent
