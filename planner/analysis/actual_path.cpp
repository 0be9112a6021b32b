#include "planner/analysis/actual_path.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace weft {
namespace {

/// Nodes' clocks differ by about this much.
constexpr Seconds kSkew{0.003};

class PathFinder {
 public:
  PathFinder(const RunStatus& status, const Graph& graph) : status_(&status), graph_(&graph) {
    for (const TaskId task : status.tasks.with_placeholders().ids()) {
      const std::vector<AttemptStatus>& attempts = status.tasks[task].attempts;
      for (std::size_t index = 0; index < attempts.size(); ++index) {
        const bool is_behind = status.elapsed > status.tasks[task].predicted.end ||
                               (index > 0 && !is_normal_end(attempts[index - 1].outcome));
        if (attempts[index].end || (is_behind && status.tasks[task].state == TaskState::running))
          by_end_.push_back({task, index});
      }
    }
    std::ranges::stable_sort(by_end_, {}, [&](AttemptRef attempt) {
      return std::pair(end_of(attempt), -status.tasks[attempt.task].predicted.end);
    });
  }

  std::vector<AttemptRef> find() const {
    std::vector<AttemptRef> path;
    for (auto next = by_end_.empty() ? std::nullopt : std::optional(by_end_.back()); next;
         next = awaited_by(*next))
      path.push_back(*next);
    std::ranges::reverse(path);
    return path;
  }

 private:
  Seconds end_of(AttemptRef attempt) const { return attempt.in(*status_).end.value_or(status_->elapsed); }
  /// End times fall strictly along the path, so it cannot have a cycle.
  bool precedes(AttemptRef one, AttemptRef other) const {
    return end_of(one) <= other.in(*status_).start + kSkew && end_of(one) < end_of(other);
  }

  /// Gives the attempts of the join's parents by their ends. A whole sweep may ask for the same join.
  const std::vector<AttemptRef>& attempts_before(TaskId join) const {
    const auto [entry, is_new] = before_joins_.try_emplace(join);
    if (!is_new) return entry->second;
    for (const Edge& edge : graph_->parents(join)) {
      for (std::size_t index = 0; index < status_->tasks[edge.parent].attempts.size(); ++index)
        entry->second.push_back({edge.parent, index});
    }
    std::ranges::stable_sort(entry->second, {}, [&](AttemptRef attempt) { return end_of(attempt); });
    return entry->second;
  }

  std::optional<AttemptRef> last_needed_by(AttemptRef attempt) const {
    std::optional<AttemptRef> last;
    const auto consider = [&](AttemptRef other) {
      if (precedes(other, attempt) && (!last || end_of(other) > end_of(*last))) last = other;
    };
    for (const Edge& edge : graph_->parents(attempt.task)) {
      if (graph_->is_join(edge.parent)) {
        const std::vector<AttemptRef>& all = attempts_before(edge.parent);
        const auto later =
            std::ranges::partition_point(all, [&](AttemptRef other) { return precedes(other, attempt); });
        if (later != all.begin()) consider(later[-1]);
        continue;
      }
      for (std::size_t count = status_->tasks[edge.parent].attempts.size(); count > 0; --count)
        consider({edge.parent, count - 1});
    }
    for (std::size_t count = attempt.index; count > 0; --count) {
      consider({attempt.task, count - 1});
      if (precedes({attempt.task, count - 1}, attempt)) break;
    }
    return last;
  }

  /// Finds an attempt that ended just before this one started, on the same node or under the same
  /// `most_at_once` limit.
  std::optional<AttemptRef> freed_resources_for(AttemptRef attempt) const {
    constexpr Seconds kJustBefore{0.25};
    constexpr int kMostTried = 4096;
    const AttemptStatus& own = attempt.in(*status_);
    const RunShape& shape = status_->shape;
    const auto after = std::ranges::upper_bound(by_end_, own.start + kSkew, {},
                                                [&](AttemptRef other) { return end_of(other); });
    for (const AttemptRef other :
         std::ranges::subrange(by_end_.begin(), after) | std::views::reverse | std::views::take(kMostTried)) {
      if (end_of(other) < own.start - kJustBefore) break;
      const bool shares_limit = shape.step_of(attempt.task).rules().most_at_once &&
                                shape.tasks[other.task] == shape.tasks[attempt.task];
      if (precedes(other, attempt) && (other.in(*status_).node == own.node || shares_limit)) return other;
    }
    return std::nullopt;
  }

  std::optional<AttemptRef> awaited_by(AttemptRef attempt) const {
    constexpr Seconds kPrompt{0.02};
    const Seconds start = attempt.in(*status_).start;
    const std::optional<AttemptRef> needed = last_needed_by(attempt);
    const Seconds ready = needed ? end_of(*needed) : Seconds{0};
    const bool follows_failure =
        needed && needed->task == attempt.task && needed->in(*status_).outcome != Outcome::again;
    const std::optional<AttemptRef> room = freed_resources_for(attempt);
    if (!room || end_of(*room) <= ready || (follows_failure && room->in(*status_).start > ready))
      return needed;
    // After a prompt start the parent is the cause, unless the other attempt ran entirely after the parent.
    return needed && start - ready < kPrompt && room->in(*status_).start < ready ? needed : room;
  }

  const RunStatus* status_;
  const Graph* graph_;
  std::vector<AttemptRef> by_end_;
  mutable std::map<TaskId, std::vector<AttemptRef>> before_joins_;
};

}  // namespace

std::vector<AttemptRef> actual_critical_path(const RunStatus& status, const Graph& graph) {
  return PathFinder(status, graph).find();
}

}  // namespace weft
