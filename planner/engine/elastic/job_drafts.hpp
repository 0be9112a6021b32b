#pragma once

#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "planner/engine/elastic/job_problem.hpp"

namespace weft::engine {

/// The jobs of a schedule that is being made, and the room in each as the schedule's time goes by. A job
/// stays open while it is idle, unless its quota is needed for another. `cut_into_jobs` later removes the
/// idle times.
class JobDrafts {
 public:
  struct Draft {
    std::size_t place = 0;
    /// For a new job, this is only an example of its kind.
    NodeId node{};
    bool is_new = false;
    Resources each;
    Resources used{.cores = 0};
    Seconds opens{0};
    Seconds closes = kNever;
    /// When its last task so far ends.
    Seconds busy_until{0};
    bool is_retired = false;
    std::vector<TaskId> tasks;
  };

  /// What a task asks of a job.
  struct Wish {
    Resources need;
    Seconds run_time{0};
    bool saves_state = false;
  };

  /// The further jobs have at most `most_nodes` at once. With `retires_small`, those that the run has and
  /// that take less than half of a node get no more tasks.
  JobDrafts(const JobProblem& problem, std::int64_t most_nodes, bool retires_small);

  const std::vector<Draft>& all() const { return drafts_; }
  /// The draft of the job that is on the node now, if there is one.
  std::optional<std::size_t> draft_on(NodeId node) const { return existing_[node]; }
  std::int64_t peak_nodes() const { return peak_nodes_; }
  /// A job had to wait for a quota, or to make way for another.
  bool has_met_quota() const { return has_met_quota_; }

  /// Moves on to this time, and opens the queued jobs that have started by then.
  void advance_to(Seconds now);
  /// When the next queued job starts, there or anywhere.
  Seconds next_opening(std::optional<std::size_t> place = {}) const;

  bool has_room(std::size_t draft, const Wish& wish) const;
  /// Prefers a busy job to an idle one, and a small idle one to a large one, so that jobs fill up.
  std::optional<std::size_t> find_room(std::size_t place, const Wish& wish) const;
  /// Finds a new job that could ask for more, to hold the task too. Unless `at_any_cost`, the task must be
  /// long enough to be worth what the job would then have left idle so far.
  std::optional<std::size_t> find_growth(std::size_t place, const Wish& wish, bool at_any_cost) const;
  /// When a new job for the task could start. It is kNever while no quota can be freed.
  Seconds earliest_new(std::size_t place, const Resources& need);
  /// The time must have reached `earliest_new`.
  std::size_t add_new(std::size_t place, const Resources& need);

  /// A new job grows if it must.
  void start(std::size_t draft, TaskId task, const Resources& need, Seconds end);
  void finish(std::size_t draft, const Resources& need);

 private:
  /// Whether the draft is idle, its share of a node if so, and its number.
  using Preference = std::tuple<bool, double, std::size_t>;

  void add_existing(const JobTable::Job& job, bool retires_small);
  const JobKind* kind_of(std::size_t draft) const { return problem_->kind_at(drafts_[draft].place); }
  bool admits(std::size_t draft, const Wish& wish) const;
  Resources grown(std::size_t draft, const Resources& need) const;
  JobAmount amount_of(std::size_t draft) const;
  bool counts_against(std::size_t draft, std::size_t quota) const;
  void count(std::size_t draft, bool is_added);
  /// Adds the draft to the indices that it belongs in, or takes it out of them.
  void index(std::size_t draft, bool is_listed);
  /// The idle jobs that must end to leave room for that much, or nothing if they are too few.
  std::optional<std::set<std::size_t>> to_end_for(std::size_t place, const JobAmount& amount) const;

  const JobProblem* problem_;
  Seconds now_;
  std::vector<Draft> drafts_;
  PerNode<std::optional<std::size_t>> existing_;

  /// The last quota is the one on nodes, which holds for every place.
  std::vector<JobAmount> quotas_;
  std::vector<JobAmount> used_;
  std::vector<std::vector<std::size_t>> quotas_of_places_;
  std::int64_t peak_nodes_ = 0;
  bool has_met_quota_ = false;

  // By place.
  std::vector<std::set<Preference>> with_room_;
  std::vector<std::set<std::size_t>> growable_;
  /// These are by the times at which they became idle, and at which they start.
  std::set<std::pair<Seconds, std::size_t>> idle_;
  std::set<std::pair<Seconds, std::size_t>> queued_;
};

}  // namespace weft::engine
