#pragma once

#include "runtime/journal/journal.hpp"
#include "runtime/results/recording/result_writer.hpp"
#include "runtime/results/recording/stale_files.hpp"
#include "runtime/results/recording/task_checks.hpp"
#include "runtime/results/recording/temp_files.hpp"

namespace weft {

/// Keeps the record of results up to date during a run. The coordinator tells it what happens to each task,
/// using the task ids of the whole workflow.
class ResultKeeper {
 public:
  struct Options {
    /// The prefix of the attempts' names.
    std::string name;
    /// No output may overlap these paths.
    std::vector<std::string> protected_paths;
    /// Kills any processes of these attempts that are left on this host.
    std::function<void(const std::set<std::string>&)> kill_attempts = [](const std::set<std::string>&) {};
  };

  /// Tells an agent what to do with an attempt's files.
  struct AttemptPlan {
    files::InputPlan inputs;
    files::OutputPlan outputs;
    /// Why the command must not run, or an empty string.
    std::string refusal;
    std::vector<std::string> stale_matches;
    Variables variables;
  };

  /// The record's new frames go to `file`. It and `start` must outlive this object.
  ResultKeeper(const Resumption& start, journal::Medium& file, Options options);

  TaskChecks& checks() { return checks_; }

  /// With `saves_state`, the files that the task updates are its checkpoint.
  AttemptPlan begin_attempt(WholeTaskId whole, int iteration, bool saves_state = false,
                            results::Placement placement = {});
  /// The task must be running.
  const results::Began& open_attempt(WholeTaskId whole) const;
  void grant_patience(WholeTaskId whole, Seconds patience);

  /// An attempt that runs beside its task's open one. It writes only node-local files, so there is nothing to
  /// undo, and the record does not know of it.
  struct SecondAttempt {
    ResultWriter::Start start;
    results::Began began;
  };
  std::pair<SecondAttempt, AttemptPlan> plan_second_attempt(WholeTaskId whole, results::Placement placement);
  /// It becomes the task's open attempt. The first must have ended.
  void open_second_attempt(WholeTaskId whole, SecondAttempt second);
  void on_second_attempt_lost(const SecondAttempt& second) const {
    options_.kill_attempts({second.start.attempt});
  }

  // For a coordinator that takes over the agents of the one before.
  struct Inherited {
    results::Began began;
    /// This is empty if the workflow does not have the attempt's task yet.
    std::optional<WholeTaskId> task;
  };
  std::vector<Inherited> inherited_attempts() const;
  /// From now on, the attempt is as if this object had begun it.
  void adopt(WholeTaskId whole, const results::Began& began);
  /// Undoes an inherited attempt that was not adopted. Its agent must have ended it.
  void discard(const std::string& attempt);
  /// Whether the task has succeeded, and is left to do only because its outputs are node-local. If it
  /// succeeded in this round, they may also be temporary, or an inherited attempt `is_under_way` to make
  /// them.
  bool has_inherited_result(WholeTaskId whole, bool is_under_way);
  /// Gives zero if the task's result has no such output.
  std::uint64_t version_of_output(WholeTaskId whole, const std::string& path) const;
  /// Covers what a driver is given: its command, its variables and its inputs, but not the text of its
  /// script.
  std::uint64_t version_of_inputs(WholeTaskId whole);

  /// Call it before `end_attempt` for attempts whose node will never report them.
  void on_attempts_lost(const std::vector<WholeTaskId>& tasks);
  /// `observed` is null if the node did not clean up the attempt's files. Gives messages for the user.
  std::vector<std::string> end_attempt(WholeTaskId whole, Outcome outcome, const files::Observed* observed,
                                       const ExpansionInput& expansion_input);
  /// The attempt was handed back without having started.
  void on_attempt_returned(WholeTaskId whole);
  void on_ended(WholeTaskId whole, TaskState state);
  /// A task that had ended without success is pending again.
  void on_revived(WholeTaskId whole);
  void on_grown();
  /// Writes the record's new frames. An attempt may not start before the frame that begins it is written.
  void commit();
  /// Undoes the attempts that are still open. Call it once the agents' leases have ended. Attempts with
  /// patience may outlast those, so they are left to the next run.
  void finish(bool has_succeeded);

 private:
  /// Moves a checkpoint away that no longer holds. Says whether the attempt goes on from one.
  bool check_checkpoint(TaskId task, const std::string& attempt);
  ResultWriter::Start& note_start(TaskId task, std::string attempt, int iteration);
  std::string next_attempt_name();
  AttemptPlan plan_for(TaskId task, const ResultWriter::Start& start);
  std::string refusal_for(TaskId task);
  std::uint32_t cluster_for(TaskId task) const;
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
  /// The earlier state of each starting task's result, which is restored if the attempt never starts.
  std::unordered_map<TaskId, results::Result::State> states_before_;
  /// What the user is to be told when the attempt ends.
  std::map<TaskId, std::vector<std::string>> notes_;
  /// The state of each sub-workflow's outputs that none of its tasks declares, from before those tasks began.
  std::map<std::string, FileInfo> outer_outputs_;
  std::uint64_t attempts_ = 0;
  bool must_sync_ = false;
};

}  // namespace weft
