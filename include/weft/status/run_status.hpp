#pragma once

#include <array>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "weft/model/schedule.hpp"
#include "weft/model/states.hpp"
#include "weft/status/allocation_status.hpp"
#include "weft/status/ledger.hpp"
#include "weft/status/queue_wait.hpp"
#include "weft/status/run_shape.hpp"
#include "weft/status/run_tasks.hpp"

namespace weft {

struct NodeStatus {
  std::string name;
  int cores = 0;
  double speed = 0;
  /// The process id of the node's agent.
  int pid = 0;
  bool lost = false;
  bool is_quarantined = false;
  /// The node was released, or only an earlier coordinator of the run had it.
  bool is_former = false;

  /// A host of further jobs has the most cores that they had there at once. A partition is no real node: it
  /// has the tasks that are planned for such jobs.
  enum class Kind : std::uint8_t { own, further, partition };
  Kind kind = Kind::own;
  int further_cores = 0;
};

/// A node as the latest coordinator numbers them.
struct NodeOfEpoch {
  /// If this is not empty, the node stands for those of further jobs there.
  std::string partition;
  int cores = 0;
  double speed = 0;
  /// Its entry in RunStatus::nodes, and its job's in RunStatus::allocations. For a further node, those are of
  /// its latest job.
  std::optional<NodeId> host;
  std::optional<std::size_t> allocation;
};

/// Something that happened to a node or to the coordinator.
struct Incident {
  Seconds time{0};
  std::string what;
};

/// A copy of a node-local file from one node to another.
struct TransferStatus {
  std::string path;
  NodeId from{};
  NodeId to{};
  Bytes size;
  Seconds start{0};
  Seconds end{0};
};

/// The state of a run, as replaying its journal gives it. Every view of a run reads this.
struct RunStatus {
  std::string name;
  RunState state = RunState::pending;
  /// Why the run ended, if its tasks do not show that.
  std::string reason;
  std::string job_id;
  /// The run has a job of its own, from `sbatch --dag` or `weft submit`.
  bool submitted = false;
  /// Where the coordinator runs.
  std::string host;
  int pid = 0;

  std::string algorithm;
  std::vector<std::string> caveats;
  /// The prediction from just before the first task started, which is never revised. Until then it is the one
  /// from submission.
  std::optional<Seconds> predicted_makespan;
  std::optional<MakespanRange> predicted_range;
  /// What the prediction is based on, in words.
  std::string basis;
  std::vector<Replan> replans;
  std::vector<TransferStatus> transfers;
  Bytes transferred;
  /// The latest estimate of the makespan.
  std::optional<Seconds> forecast;
  /// Every forecast, as a pair of the time at which it was made and its value.
  std::vector<std::pair<Seconds, Seconds>> forecasts;
  std::optional<Seconds> makespan;
  Seconds lower_bound{0};
  /// The total for all the run's own jobs. Empty if it has had none.
  std::optional<Seconds> queue_wait;
  /// While a job waits in the queue, this is its submission time in seconds since 1970.
  std::optional<Seconds> submitted_at;
  /// The run's own job and its tasks' jobs that wait in the queue, by id. This comes from Slurm and not from
  /// the journal, so only `weft status` fills it in.
  std::map<std::string, QueueWait> waiting_jobs;
  /// The number of cores that the run has now, and the integral of that over time.
  double cores = 0;
  Seconds core_time{0};
  Ledger ledger;
  /// This may lag behind `tasks`, and is empty for a journal that has no shape records.
  RunShape shape;
  /// The time to start agents, measure the nodes and plan, all of which come before time zero.
  Seconds startup{0};
  /// The wall-clock time of time zero.
  std::optional<std::chrono::system_clock::time_point> started;
  /// The time of the latest event.
  Seconds elapsed{0};

  PerNode<NodeStatus> nodes;
  /// The further jobs of this round.
  std::vector<AllocationStatus> allocations;
  /// No record says that these further jobs have ended, whatever round they are of.
  std::set<std::string> unended_jobs;
  RunTasks tasks;

  std::string workflow_file;
  std::vector<Incident> incidents;
  /// A round begins each time that the user starts or resumes the run, and has a random id. Times and counts
  /// refer to the latest round, but deadlines and budgets cover all rounds. This is empty if the journal is
  /// older than the record of results.
  std::vector<std::uint64_t> rounds;
  /// A coordinator has made a plan in this round.
  bool is_planned = false;
  /// The number of this round's first coordinator.
  int epoch_of_round = 1;
  Seconds earlier_rounds_time{0};
  /// How many coordinators the run has had, and how many have died since a task last succeeded.
  int epoch = 0;
  int crashes_without_progress = 0;
  /// In this round, a job has run out of time and handed the run on to a successor.
  bool was_handed_on = false;
  /// The latest coordinator counts time from `epoch_start`, and numbers its tasks by their positions in
  /// `tasks_of_epoch`. Its own nodes come first in `nodes`.
  Seconds epoch_start{0};
  PerTask<TaskId> tasks_of_epoch;
  PerNode<NodeOfEpoch> nodes_of_epoch;

  // These counts leave out placeholders.
  std::size_t task_count() const { return std::reduce(counts_.begin(), counts_.end()); }
  std::size_t count(TaskState wanted) const { return counts_.at(static_cast<std::size_t>(wanted)); }
  std::size_t ended_count() const {
    return task_count() - count(TaskState::pending) - count(TaskState::running);
  }
  /// Says whether nothing can run until Slurm starts a job. No forecast holds then.
  bool is_only_waiting() const;
  /// Gives null unless `waiting_jobs` has that job.
  const QueueWait* wait_of(const std::string& job) const;
  /// The share of the planned work that has ended, so that a long task counts for more than a short one.
  double progress() const;
  std::uint64_t round() const { return rounds.empty() ? 0 : rounds.back(); }
  /// What the run has cost so far.
  double cost() const;
  /// The time that counts toward the deadline: running, starting up and waiting in the queue.
  Seconds time_taken() const {
    return earlier_rounds_time + elapsed + ledger.startups + queue_wait.value_or(Seconds{0});
  }
  /// The key in `ledger.holdings` for the latest coordinator's use of a node.
  std::pair<std::string, std::string> holding_of(const std::string& node) const {
    return {job_id.empty() ? "epoch " + std::to_string(epoch) : job_id, node};
  }
  /// Updates `cores` after a node has come or gone.
  void count_cores();
  /// Gives the entry of `nodes` that has this name and kind, and adds one if there is none.
  NodeId node_named(const std::string& node, NodeStatus::Kind kind);
  /// Ends the job, and lets go of its nodes.
  void end_allocation(AllocationStatus& allocation);
  bool has_shape() const { return !tasks.empty() && shape.tasks.size() == tasks.id_limit(); }
  void set_forecast(Seconds end) { forecasts.emplace_back(elapsed, forecast.emplace(end)); }
  /// Returns "up", "lost", "set_aside" or "released".
  std::string_view state_of(const NodeStatus& node) const;

  /// The tasks must be pending.
  void set_tasks(PerTask<TaskStatus> pending);
  TaskId add_task(TaskStatus pending);
  void set_state(TaskId task, TaskState next);
  /// Hides a task that has been replaced by the tasks that it read.
  void make_placeholder(TaskId task);
  /// This includes the placeholders.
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
