#pragma once

#include "agent/task/report_builder.hpp"
#include "agent/task/setups.hpp"
#include "base/os/stopwatch.hpp"

namespace weft::agent {

/// One attempt's part in its task's set-up, which it runs, waits for, or finds done.
class AttemptSetup {
 public:
  /// The set-ups must outlive it.
  AttemptSetup(const wire::StartTask& order, Setups& setups);
  AttemptSetup(const AttemptSetup&) = delete;
  AttemptSetup& operator=(const AttemptSetup&) = delete;
  /// If the attempt is dropped while it runs the set-up, the next attempt starts that afresh.
  ~AttemptSetup();

  /// Whether another attempt is running the set-up. If that has failed, this attempt is ended with its error.
  bool must_wait(ReportBuilder& report);
  bool must_run() const { return state_ != nullptr && state_->kind != SetupState::Kind::done; }
  void on_started();
  /// Shares the result in the report with the attempts that wait.
  void on_ended(ReportBuilder& report, const std::string& output_tail);

 private:
  /// This is null if the task has no set-up.
  SetupState* state_;
  bool is_retry_;
  bool has_waited_ = false;
  bool is_running_it_ = false;
  os::Stopwatch age_;
};

}  // namespace weft::agent
