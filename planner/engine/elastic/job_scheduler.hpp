#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <set>
#include <vector>

#include "planner/engine/elastic/job_drafts.hpp"

namespace weft::engine {

/// Schedules the rest of an elastic run in the order of time. Whenever a task is ready, it goes where it
/// would end first: to a job that has room, to a new job, or to a faster one that is worth waiting for.
class JobScheduler {
 public:
  /// Both must outlive it.
  JobScheduler(const JobProblem& problem, JobDrafts& drafts);

  /// A task in a new job has that job's example for its node.
  Schedule run() &&;

 private:
  template <class T>
  using LeastFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

  /// Where a task could go. It has no draft if it needs a new job, or has to wait.
  struct Option {
    std::size_t place = 0;
    std::optional<std::size_t> draft;
    Seconds start = kNever;
    /// The end, plus something for the cost and the risk of a job that the run could do without.
    Seconds score = kNever;
  };

  struct OfTask {
    std::uint32_t rank = 0;
    std::uint32_t parents_left = 0;
    std::optional<std::size_t> draft;
    /// Bringing its node-local inputs takes this long, and so much less in the job that has most of them.
    Seconds staging{0};
    Seconds saving{0};
    std::optional<std::size_t> nearest;
  };

  void count_parents();
  void make_ready(TaskId task);
  void release_blocked();
  void note_inputs(TaskId task);
  void serve_ready();
  bool is_throttled(const JobProblem::Group& group) const;
  Option option_at(std::size_t place, TaskId task, std::size_t waiting);
  /// Says whether it has started the task.
  bool try_to_start(TaskId task, std::size_t waiting);
  void start(TaskId task, std::optional<std::size_t> draft, Seconds end);
  void take_first_of(std::size_t group);
  void finish(TaskId task);

  const JobProblem* problem_;
  JobDrafts* drafts_;
  Seconds now_;
  Schedule schedule_;
  PerTask<OfTask> tasks_;
  /// The ranks of the ready tasks of each group, and the first of each group that has any.
  std::vector<LeastFirst<std::uint32_t>> ready_;
  std::set<std::pair<std::uint32_t, std::size_t>> firsts_;
  std::vector<std::int64_t> drawn_;
  /// These become ready when the first task ends.
  std::vector<TaskId> blocked_;
  LeastFirst<std::pair<Seconds, TaskId>> ends_;
  std::vector<LeastFirst<Seconds>> ends_at_places_;
  /// A task that waits for a new job is looked at again then.
  Seconds wake_ = kNever;
};

}  // namespace weft::engine
