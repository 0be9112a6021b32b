#pragma once

#include "runtime/journal/journal.hpp"
#include "runtime/results/recording/result_writer.hpp"
#include "runtime/results/recording/stale_files.hpp"
#include "runtime/results/recording/task_checks.hpp"
#include "runtime/results/recording/temp_files.hpp"

namespace weft {

/// A coordinator's part in the record of results. It is told what happens to the tasks, by their numbers in
/// the whole workflow.
class ResultKeeper {
 public:
  struct Options {
    /// The names of its attempts start with this.
    std::string name;
    /// No output may hold these.
    std::vector<std::string> protected_paths;
    /// Kills what is left of these attempts on this host.
    std::function<void(const std::set<std::string>&)> kill_attempts = [](const std::set<std::string>&) {};
  };

  struct AttemptPlan {
    files::InputPlan inputs;
    files::OutputPlan outputs;
    /// Why its command must not run, if it must not.
    std::string refusal;
  };

  /// `file` is for the record's new frames. Both must outlive it.
  ResultKeeper(const Resumption& start, journal::Medium& file, Options options);

  TaskChecks& checks() { return checks_; }
  const TaskEnds& ends() const { return ends_; }

  AttemptPlan begin_attempt(TaskId task, int iteration);
  /// Before their ends: their node will not report them.
  void on_attempts_lost(const std::vector<TaskId>& tasks);
  /// `observed` is null if its node has not seen to its files. Gives notes for the user.
  std::vector<std::string> end_attempt(TaskId task, Outcome outcome, const files::Observed* observed,
                                       const ExpansionInput& expansion_input);
  /// It never started.
  void on_attempt_returned(TaskId task);
  void on_ended(TaskId task, TaskState state);
  void on_grown();
  /// Nothing may start before this has written what it depends on.
  void commit();
  /// Once the agents are gone. It undoes the attempts that are still open.
  void finish(bool has_succeeded);

 private:
  std::string refusal_for(TaskId task);
  void move_away_unwritten_inputs(TaskId task, const std::string& attempt);
  void note_outer_outputs(TaskId end_task);

  const Resumption* start_;
  TaskResults* results_;
  journal::Medium* file_;
  Options options_;
  TaskEnds ends_;
  ResultCheck check_;
  ResultWriter writer_;
  StaleFiles stale_;
  TaskChecks checks_;
  TempFiles temp_;
  std::unordered_map<TaskId, ResultWriter::Start> running_;
  /// The results of tasks that were about to start, in case they never do.
  std::unordered_map<TaskId, results::Result::State> states_before_;
  /// By path: what was at a sub-workflow's output that none of its tasks declares, before they began.
  std::map<std::string, FileInfo> outer_outputs_;
  std::uint64_t attempts_ = 0;
  bool must_sync_ = false;
};

}  // namespace weft
