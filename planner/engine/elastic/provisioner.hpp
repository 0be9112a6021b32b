#pragma once

#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

#include "planner/engine/elastic/planned_job.hpp"
#include "planner/engine/recovery.hpp"

namespace weft::engine {

/// Follows the plan's jobs. It asks for each early enough for the queue's expected wait, and ends it once the
/// plan has no more use for it and its node-local files are safe.
class Provisioner {
 public:
  Provisioner(EngineState& state, ReadyTasks& ready, Recovery& recovery)
      : state_(&state), ready_(&ready), recovery_(&recovery) {}

  void adopt(const std::vector<PlannedJob>& jobs);
  /// Call this after all that can start has started. It may leave the queues invalid.
  void review(Seconds now);
  Seconds next_review() const { return next_review_; }

  // Each job is known by its first node. The first three are only for a job that is queued.
  void on_job_expected(NodeId node, Seconds start, Seconds now);
  void on_job_started(NodeId node, const Resources& each, Seconds deadline, Seconds now);
  void on_job_failed(NodeId node, bool is_for_good, Seconds now);
  /// An earlier coordinator asked for the job, which now counts as queued.
  void on_job_inherited(NodeId node, const Resources& each, Seconds length, Seconds asked);
  /// Call this while the attempt still counts as running.
  void on_attempt_ended(const AttemptEnd& end);

 private:
  using Job = JobTable::Job;

  struct Use {
    /// What the plan wants of the job that is there. Those at the front may have started or moved since.
    std::deque<TaskId> tasks;
    /// The jobs that are to follow on these nodes.
    std::deque<PlannedJob> coming;
    Seconds idle_since = kNever;
    bool has_stopped_tasks = false;
    /// Once the job is leaving and idle, the files that may have no copy elsewhere.
    std::optional<std::vector<FileId>> files;
  };

  bool is_planned_on(TaskId task, const Job& job) const;
  bool has_ready_task(const Job& job) const { return state_->queues.promised_on(job.node).cores > 0; }
  TaskId first_ready_task(const Job& job) const;
  bool has_lost_node(const Job& job) const;
  bool is_needed(const Job& job);
  void wake_at(Seconds time, Seconds now);

  /// Gives the planned start, if the next job on these nodes should be asked for now.
  std::optional<Seconds> due_start(const Job& job, Seconds now);
  PlannedJob job_for_ready_tasks(const Job& job, Seconds now) const;
  Seconds length_for(const PlannedJob& planned, Seconds now) const;
  void ask_for(const Job& job, Seconds now);
  void make_way(std::size_t quota, const PlannedJob& wanted, Seconds now);

  void review_queued(const Job& job, bool has_backlog, Seconds now);
  void review_running(const Job& job, Seconds now);
  void review_leaving(const Job& job, Seconds now);
  void end(const Job& job, Seconds now);
  void on_change(const Job& job);

  EngineState* state_;
  ReadyTasks* ready_;
  Recovery* recovery_;
  std::unordered_map<NodeId, Use> uses_;
  Seconds next_review_ = kNever;
  Seconds next_giving_way_{0};
  Seconds pause_in_giving_way_{0};
};

}  // namespace weft::engine
