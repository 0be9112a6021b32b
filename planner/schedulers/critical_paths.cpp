#include "weft/schedulers/critical_paths.hpp"

#include <set>

#include "weft/schedulers/frontier.hpp"
#include "weft/schedulers/ranks.hpp"
#include "weft/schedulers/tolerance.hpp"

namespace weft {
namespace {

/// The longest paths among the tasks not yet removed.
class RemainingPaths {
 public:
  explicit RemainingPaths(const Costs& costs)
      : costs_(&costs),
        exact_(costs.task_count() <= kExactPathsUpTo),
        length_(upward_ranks(costs)),
        next_(costs.task_count()),
        position_(costs.task_count()),
        removed_(costs.task_count()) {
    std::size_t position = 0;
    for (const TaskId task : costs.graph().order()) {
      position_[task] = position++;
      next_[task] = best_continuation(task).child;
      by_length_.emplace(tie_key(length_[task]), task);
    }
  }

  bool empty() const { return by_length_.empty(); }

  std::vector<TaskId> remove_longest() {
    std::vector<TaskId> path;
    for (std::optional task = by_length_.rbegin()->second; task; task = best_continuation(*task).child) {
      path.push_back(*task);
      removed_[*task] = true;
      by_length_.erase({tie_key(length_[*task]), *task});
    }
    if (exact_) shorten_paths_into(path);
    return path;
  }

 private:
  struct Continuation {
    std::optional<TaskId> child;
    Seconds length{0};
  };

  /// Of equals, the later child.
  Continuation best_continuation(TaskId task) const {
    Continuation best;
    for (const Edge* edge : costs_->graph().children(task)) {
      if (removed_[edge->child]) continue;
      const Seconds length = costs_->mean_transfer_time(*edge) + length_[edge->child];
      if (!clearly_less(length, best.length)) best = {edge->child, length};
    }
    return best;
  }

  /// Only a task whose longest path led through a changed one changes; children are redone first.
  void shorten_paths_into(const std::vector<TaskId>& path) {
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
      if (length == length_[task]) continue;
      by_length_.erase({tie_key(length_[task]), task});
      by_length_.emplace(tie_key(length), task);
      length_[task] = length;
      mark_parents(task);
    }
  }

  const Costs* costs_;
  bool exact_;
  PerTask<Seconds> length_;
  PerTask<std::optional<TaskId>> next_;
  PerTask<std::size_t> position_;
  PerTask<bool> removed_;
  std::set<std::pair<double, TaskId>> by_length_;
};

}  // namespace

Paths critical_paths(const Costs& costs) {
  Paths paths;
  for (RemainingPaths remaining(costs); !remaining.empty();) paths.push_back(remaining.remove_longest());
  return paths;
}

Paths constrained_critical_paths(const Costs& costs) {
  const Paths paths = critical_paths(costs);
  Frontier frontier(costs.graph());
  PerTask<std::size_t> path_of(costs.task_count());
  // Visiting only the paths whose front is ready keeps a round from costing as much as all paths.
  std::set<std::size_t> open;
  for (std::size_t path = 0; path < paths.size(); ++path) {
    for (const TaskId task : paths[path]) path_of[task] = path;
    if (frontier.is_ready(paths[path].front())) open.insert(path);
  }

  Paths groups;
  std::vector<std::size_t> taken(paths.size());
  for (auto turn = open.begin(); !open.empty();) {
    if (turn == open.end()) turn = open.begin();
    const std::vector<TaskId>& path = paths[*turn];
    std::vector<TaskId>& group = groups.emplace_back();
    for (std::size_t& front = taken[*turn]; front < path.size() && frontier.is_ready(path[front]); ++front) {
      group.push_back(path[front]);
      frontier.take(path[front], [&](TaskId child) { open.insert(path_of[child]); });
    }
    turn = open.erase(turn);
  }
  return groups;
}

}  // namespace weft
