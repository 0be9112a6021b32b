#pragma once

#include <optional>
#include <vector>

#include "planner/engine/state/kind_history.hpp"
#include "planner/engine/state/time_needs.hpp"
#include "planner/model/job_kinds.hpp"

namespace weft::engine {

/// The further jobs that a run has or waits for. It is empty for a run that has only its own nodes.
class JobTable {
 public:
  /// A job that is `leaving` starts no more tasks.
  enum class State : std::uint8_t { none, queued, running, leaving };

  /// An entry is used again once its job has ended.
  struct Job {
    Seconds deadline() const { return start + length; }
    bool is_up() const { return state == State::running || state == State::leaving; }

    std::size_t kind = 0;
    NodeId node{};
    State state = State::none;
    Resources each;
    Seconds asked{0};
    /// While the job is queued, this is when it is expected to start.
    Seconds start{0};
    /// It can run tasks for this long.
    Seconds length{0};
    bool has_run_task = false;
  };

  explicit JobTable(const JobKinds* kinds);

  bool is_elastic() const { return is_elastic_; }
  std::size_t own_nodes() const { return kinds_.own_nodes; }
  /// Their waits and longest times follow what the run has seen.
  const std::vector<JobKind>& kinds() const { return kinds_.kinds; }
  const std::vector<JobAmount>& quotas() const { return kinds_.quotas; }
  const std::vector<Job>& jobs() const { return jobs_; }
  const JobKind& kind_of(const Job& job) const { return kinds_.kinds[job.kind]; }
  /// Gives null for a node of the run's own job.
  const Job* job_on(NodeId node) const {
    return is_elastic_ && index_of(node) >= own_nodes() ? &jobs_[job_of_node_[node]] : nullptr;
  }
  std::vector<NodeId> nodes_of(const Job& job) const;

  bool is_closed(std::size_t kind) const { return histories_[kind].is_closed(); }
  /// Whether the task belongs on the node, whatever job is there now.
  bool suits(const Costs& costs, TaskId task, NodeId node) const;
  /// How long until the node can start a task.
  Seconds time_until_up(NodeId node, Seconds now) const;
  /// Gives a quota that leaves no room for such a job, if there is one.
  std::optional<std::size_t> full_quota(std::size_t kind, const Resources& each) const;
  Seconds least_time(TaskId task) const { return needs_.least_time(task); }
  Seconds length_to_ask(std::size_t kind, Seconds wanted) const {
    return histories_[kind].length_to_ask(wanted);
  }
  /// No other job could give an attempt that started then much more time.
  bool had_longest_time(TaskId task, NodeId node, Seconds start) const;
  /// Whether the job is running, has about the most time that its kind can get, and has run no task.
  bool is_longest_and_unused(const Job* job) const;
  /// Fetching the task's inputs leaves it too little of even the longest job, so it may be the first task of
  /// this one whatever time is left.
  bool is_best_chance(TaskId task, NodeId node) const;

  void on_asked(NodeId node, const Resources& each, Seconds length, Seconds now);
  void on_expected(NodeId node, Seconds start);
  void on_started(NodeId node, const Resources& each, Seconds deadline, Seconds now);
  void on_leaving(NodeId node) { entry_on(node).state = State::leaving; }
  void on_ended(NodeId node, Seconds now);
  void on_failed(std::size_t kind, bool is_for_good) { histories_[kind].note_failure(is_for_good); }
  void on_cut_off(TaskId task, Seconds age) { needs_.on_cut_off(task, age); }
  void on_task_started(NodeId node);
  /// The task was ready, but the job on the node had too little time left for it.
  void on_too_short(TaskId task, NodeId node);

 private:
  Job& entry_on(NodeId node) { return jobs_[job_of_node_[node]]; }
  void count(const Job& job, bool is_added);
  void update_wait(std::size_t kind);

  bool is_elastic_;
  JobKinds kinds_;
  std::vector<KindHistory> histories_;
  std::vector<Job> jobs_;
  PerNode<std::uint32_t> job_of_node_;
  /// By quota.
  std::vector<JobAmount> used_;
  TimeNeeds needs_;
};

}  // namespace weft::engine
