#pragma once

#include <array>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "weft/model/attempt_result.hpp"
#include "weft/model/deferred_expansion.hpp"
#include "weft/model/schedule.hpp"
#include "weft/model/states.hpp"
#include "weft/status/ledger.hpp"
#include "weft/status/run_shape.hpp"

namespace weft {

struct NodeStatus {
  std::string name;
  int cores = 0;
  double speed = 0;
  /// The agent's, on that node.
  int pid = 0;
  bool lost = false;
  bool is_quarantined = false;
  /// It was given back, or belonged to an earlier coordinator of the run and not to the latest.
  bool is_former = false;
};

/// An attempt's result, with where and by which coordinator it was run.
struct AttemptStatus : AttemptResult {
  NodeId node{};
  /// This numbers the attempt's coordinator, from 1.
  int epoch = 1;
  /// The node's log knows the task and the attempt by these numbers, which are that coordinator's.
  std::uint32_t log_task = 0;
  std::uint32_t log_attempt = 0;
  /// Add this to the attempt's times to get seconds since 1970.
  Seconds time_zero{0};
  /// The attempt ran this iteration of its task's loop.
  int iteration = 1;
  /// A task that spans several nodes also ran on these.
  std::vector<NodeId> partners;
  /// The attempt is a Slurm job of its own, which has this id once it is submitted.
  bool is_job = false;
  std::string job_id;
};

/// What a result depends on, in a journal from before workflows' folders had a record.
struct Fingerprint {
  std::uint64_t definition = 0;
  /// Of the inputs that no task writes.
  std::uint64_t inputs = 0;
};

/// Something that happened to a node or to the coordinator.
struct Incident {
  Seconds time{0};
  std::string what;
};

/// Of a node-local file.
struct TransferStatus {
  std::string path;
  NodeId from{};
  NodeId to{};
  Bytes size;
  Seconds start{0};
  Seconds end{0};
};

struct TaskStatus {
  std::string name;
  TaskState state = TaskState::pending;
  Slot predicted;
  /// Since its user last started or resumed the run.
  std::vector<AttemptStatus> attempts;
  /// From before that, so their times are negative.
  std::vector<AttemptStatus> earlier_attempts;
  /// The failed task that blocks it.
  std::optional<TaskId> blocked_by;
  Fingerprint fingerprint;
  /// It has succeeded as it is now defined, so what came after it stands, even if it runs again for a lost
  /// file.
  bool has_result = false;
  /// Why it last had to run again after it had ended.
  std::string rerun_reason;
  /// It had ended in this run, and waits to make a lost file again.
  bool was_reopened = false;
  // Since its user last started or resumed the run.
  int failures = 0;
  bool has_failed_for_good = false;
  /// Of a loop that has not ended: the iterations that stand.
  int iterations_done = 0;
  /// What it read has taken its place, so users are not shown it.
  bool is_expanded = false;
  ExpansionInput expansion_input;

  /// It did not have to run.
  bool is_up_to_date() const { return state == TaskState::succeeded && attempts.empty(); }
  /// These three count the earlier attempts too.
  std::size_t attempt_count() const { return earlier_attempts.size() + attempts.size(); }
  /// From 0.
  const AttemptStatus& attempt(std::size_t index) const {
    return index < earlier_attempts.size() ? earlier_attempts[index]
                                           : attempts.at(index - earlier_attempts.size());
  }
  /// Null if it has had none.
  const AttemptStatus* last_attempt() const {
    return attempt_count() == 0 ? nullptr : &attempt(attempt_count() - 1);
  }
  /// Of its last attempt, or of the first iteration of its loop. It must have one.
  Seconds start() const;
};

/// A run as its journal tells it.
struct RunStatus {
  std::string name;
  RunState state = RunState::pending;
  /// Why it ended, where its tasks do not say.
  std::string reason;
  std::string job_id;
  /// The job is the run's own, from `sbatch --dag` or `weft submit`.
  bool submitted = false;
  /// The coordinator's.
  std::string host;
  int pid = 0;

  std::string algorithm;
  std::vector<std::string> caveats;
  /// Made before the first task started, and never revised. Until then, the one made at submission.
  std::optional<Seconds> predicted_makespan;
  std::optional<MakespanRange> predicted_range;
  /// What the prediction rests on, in words.
  std::string basis;
  std::vector<Replan> replans;
  /// Of node-local files between nodes.
  std::vector<TransferStatus> transfers;
  Bytes transferred;
  /// The latest estimate of the makespan.
  std::optional<Seconds> forecast;
  /// Each of those, after the time at which it was made.
  std::vector<std::pair<Seconds, Seconds>> forecasts;
  std::optional<Seconds> makespan;
  Seconds lower_bound{0};
  /// Of all the run's own jobs; empty if it has had none.
  std::optional<Seconds> queue_wait;
  /// After 1970, while a job waits.
  std::optional<Seconds> submitted_at;
  /// The cores of the nodes that it has now, and their sum over time.
  double cores = 0;
  Seconds core_time{0};
  Ledger ledger;
  /// It may lag behind `tasks`, and is empty in a journal that has no such records.
  RunShape shape;
  /// Starting agents, measuring and planning, which come before time zero.
  Seconds startup{0};
  /// Time zero.
  std::optional<std::chrono::system_clock::time_point> started;
  /// The time of the latest event.
  Seconds elapsed{0};

  PerNode<NodeStatus> nodes;
  PerTask<TaskStatus> tasks;

  std::string workflow_file;
  std::vector<Incident> incidents;
  /// A random number for each time that its user started or resumed it. All is counted from the last of
  /// those, but for the time and cost that its terms go by. It is empty if the journal is older than the
  /// record of results.
  std::vector<std::uint64_t> rounds;
  /// A coordinator has made a plan since then.
  bool is_planned = false;
  /// The number of its first coordinator since then.
  int epoch_of_round = 1;
  Seconds earlier_rounds_time{0};
  /// How many coordinators it has had, and how many have died since a task last succeeded.
  int epoch = 0;
  int crashes_without_progress = 0;
  /// A job has run out of time and handed the run on, since its user last started or resumed it.
  bool was_handed_on = false;
  /// The latest coordinator counts time from here, and knows the tasks that it runs by their places in this
  /// list. Its nodes are the first of `nodes`.
  Seconds epoch_start{0};
  PerTask<TaskId> tasks_of_epoch;

  // These leave out the tasks that are spent.
  std::size_t task_count() const { return std::reduce(counts_.begin(), counts_.end()); }
  std::size_t count(TaskState wanted) const { return counts_.at(static_cast<std::size_t>(wanted)); }
  std::size_t ended_count() const {
    return task_count() - count(TaskState::pending) - count(TaskState::running);
  }
  /// The share of the planned work that has ended, so that a long task counts for more than a short one.
  double progress() const;
  std::uint64_t round() const { return rounds.empty() ? 0 : rounds.back(); }
  /// So far.
  double cost() const;
  /// What its deadline counts: its own time, its start-ups and its waits in the queue.
  Seconds time_taken() const {
    return earlier_rounds_time + elapsed + ledger.startups + queue_wait.value_or(Seconds{0});
  }
  /// The key of the latest coordinator's holding.
  std::pair<std::string, std::string> holding_of(const std::string& node) const {
    return {job_id.empty() ? "epoch " + std::to_string(epoch) : job_id, node};
  }
  /// After a node has come or gone.
  void count_cores();
  bool has_shape() const { return !tasks.empty() && shape.tasks.size() == tasks.size(); }
  void set_forecast(Seconds end) { forecasts.emplace_back(elapsed, forecast.emplace(end)); }
  /// "up", "lost", "set_aside", or "released" once the run has ended.
  std::string_view state_of(const NodeStatus& node) const;

  /// They must be pending.
  void set_tasks(PerTask<TaskStatus> pending);
  TaskId add_task(TaskStatus pending);
  void set_state(TaskId task, TaskState next);
  void spend(TaskId task);
  PerTask<TaskState> states() const;
  /// Ends the run, and with it any task that has not ended.
  void close(RunState final_state, std::string why);

 private:
  void count_in(const TaskStatus& pending);

  std::array<std::size_t, static_cast<std::size_t>(TaskState::skipped) + 1> counts_{};
  Seconds planned_work_{0};
  Seconds ended_work_{0};
};

}  // namespace weft
