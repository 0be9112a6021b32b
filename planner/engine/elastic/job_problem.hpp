#pragma once

#include <map>
#include <string>
#include <vector>

#include "planner/engine/replanning/replanning.hpp"

namespace weft::engine {

/// The rest of an elastic run, in the form that scheduling it needs. A *place* is a kind of job, or, numbered
/// after those, a node of the run's own job.
class JobProblem {
 public:
  /// Unstarted tasks that compete for the same cores, GPUs and limits. If one must wait, so must the rest.
  struct Group {
    std::vector<std::size_t> places;
    /// Each task takes this much of each of these `totals`.
    std::vector<std::pair<std::size_t, std::int64_t>> draws;
    int cores = 1;
    int gpus = 0;

    auto operator<=>(const Group&) const = default;
  };

  /// The input must have `elastic`, and must outlive this.
  explicit JobProblem(const ReplanInput& input);

  const ReplanInput& input() const { return *input_; }
  const Costs& costs() const { return costs_; }
  const JobTable& jobs() const { return input_->elastic->jobs; }
  std::size_t place_count() const { return examples_.size(); }
  /// Gives null for a node of the run's own job.
  const JobKind* kind_at(std::size_t place) const {
    return place < jobs().kinds().size() ? &jobs().kinds()[place] : nullptr;
  }
  /// A node that is like those of a new job there.
  NodeId example_of(std::size_t place) const { return examples_[place]; }

  /// The unstarted tasks, the most urgent first.
  const std::vector<TaskId>& order() const { return order_; }
  const std::vector<Group>& groups() const { return groups_; }
  /// The task must be unstarted or running.
  std::size_t group_of(TaskId task) const { return groups_of_tasks_[task]; }
  /// These come from `max_parallel` and from the workflow's own resources.
  const std::vector<std::int64_t>& totals() const { return totals_; }

  Resources demand(TaskId task, NodeId node) const { return input_->elastic->retries.demand(task, node); }
  Seconds run_time(TaskId task, NodeId node) const {
    return later(costs_.run_time(task, node), jobs().least_time(task));
  }
  bool is_certain(TaskId task) const { return is_certain_[task]; }

 private:
  void choose_examples();
  void group_tasks();
  Group group_for(TaskId task);
  std::size_t total_named(const std::string& name, std::int64_t total);
  void find_certain_tasks();

  const ReplanInput* input_;
  Costs costs_;
  std::vector<NodeId> examples_;
  std::vector<TaskId> order_;
  std::vector<Group> groups_;
  PerTask<std::uint32_t> groups_of_tasks_;
  std::vector<std::int64_t> totals_;
  std::map<std::string, std::size_t> total_names_;
  PerTask<bool> is_certain_;
};

}  // namespace weft::engine
