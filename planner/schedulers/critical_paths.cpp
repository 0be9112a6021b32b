#include "planner/schedulers/critical_paths.hpp"

#include <set>

#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/ranks.hpp"
#include "planner/schedulers/tolerance.hpp"

namespace weft {
namespace {

/// The longest paths among the tasks not yet removed.
class RemainingPaths {
 public:
  explicit RemainingPaths(const Costs& costs)
      : costs_(&costs), length_(upward_ranks(costs)), removed_(length_.size()) {}

  /// Approximates the paths: it does not update the lengths as tasks are removed.
  Paths remove_all_by_first_lengths() {
    Paths paths;
    for (const TaskId task : sorted_by_rank(length_)) {
      if (!removed_[task]) remove_path_from(task, paths);
    }
    return paths;
  }

  Paths remove_all_exactly() {
    position_.resize(length_.size());
    next_.resize(length_.size());
    std::size_t position = 0;
    for (const TaskId task : costs_->graph().order()) {
      position_[task] = position++;
      next_[task] = best_continuation(task).child;
      by_length_.emplace(tie_key(length_[task]), task);
    }
    Paths paths;
    for (; !by_length_.empty(); by_length_.pop()) {
      const auto [key, task] = by_length_.top();
      if (removed_[task] || key != tie_key(length_[task])) continue;
      remove_path_from(task, paths);
      // This only pushes entries that are shorter than the top, so the loop still pops the right one.
      shorten_paths_into(paths[paths.size() - 1]);
    }
    return paths;
  }

 private:
  struct Continuation {
    std::optional<TaskId> child;
    Seconds length{0};
  };

  void remove_path_from(TaskId first, Paths& paths) {
    paths.start_new();
    for (std::optional task = first; task; task = best_continuation(*task).child) {
      paths.extend(*task);
      removed_[*task] = true;
    }
  }

  /// If two children are equally good, the later one wins.
  Continuation best_continuation(TaskId task) const {
    Continuation best;
    for (const Arc arc : costs_->graph().children(task)) {
      if (removed_[arc.child]) continue;
      const Seconds length = costs_->mean_transfer_time(costs_->graph().edge(arc)) + length_[arc.child];
      if (!clearly_less(length, best.length)) best = {arc.child, length};
    }
    return best;
  }

  /// Updates the lengths after a path was removed, children first. Only tasks whose longest path led through
  /// a changed task need it.
  void shorten_paths_into(std::span<const TaskId> path) {
    std::set<std::size_t, std::greater<>> stale;
    const auto mark_parents = [&](TaskId changed) {
      for (const Edge& edge : costs_->graph().parents(changed)) {
        if (!removed_[edge.parent] && next_[edge.parent] == changed) stale.insert(position_[edge.parent]);
      }
    };
    for (const TaskId task : path) mark_parents(task);
    while (!stale.empty()) {
      const TaskId task = costs_->graph().order()[stale.extract(stale.begin()).value()];
      const Continuation best = best_continuation(task);
      next_[task] = best.child;
      const Seconds length = costs_->mean_run_time(task) + best.length;
      if (length >= length_[task]) continue;
      by_length_.emplace(tie_key(length), task);
      length_[task] = length;
      mark_parents(task);
    }
  }

  const Costs* costs_;
  PerTask<Seconds> length_;
  PerTask<bool> removed_;
  // Only remove_all_exactly uses these.
  PerTask<std::optional<TaskId>> next_;
  PerTask<std::size_t> position_;
  /// This may hold entries whose lengths are out of date. Among equal lengths, the later task is on top.
  std::priority_queue<std::pair<std::uint64_t, TaskId>> by_length_;
};

}  // namespace

Paths critical_paths(const Costs& costs) {
  RemainingPaths remaining(costs);
  return costs.task_count() <= kExactPathsUpTo ? remaining.remove_all_exactly()
                                               : remaining.remove_all_by_first_lengths();
}

Paths constrained_critical_paths(const Costs& costs) {
  const Paths paths = critical_paths(costs);
  Frontier frontier(costs.graph());
  PerTask<std::uint32_t> path_of(costs.graph().vertex_count());
  // Visiting only the paths whose front is ready keeps a round from costing as much as all paths.
  LeastFirst<std::uint32_t> this_round;
  LeastFirst<std::uint32_t> next_round;
  for (std::uint32_t path = 0; path < paths.size(); ++path) {
    for (const TaskId task : paths[path]) path_of[task] = path;
    if (frontier.is_ready(paths[path].front())) this_round.push(path);
  }

  Paths groups;
  std::vector<std::uint32_t> taken(paths.size());
  while (!this_round.empty()) {
    const std::uint32_t position = this_round.top();
    this_round.pop();
    const std::span<const TaskId> path = paths[position];
    groups.start_new();
    for (std::uint32_t& front = taken[position]; front < path.size() && frontier.is_ready(path[front]);
         ++front) {
      groups.extend(path[front]);
      frontier.take(path[front], [&](TaskId child) {
        if (path_of[child] != position)
          (path_of[child] > position ? this_round : next_round).push(path_of[child]);
      });
    }
    if (this_round.empty()) std::swap(this_round, next_round);
  }
  return groups;
}

}  // namespace weft
