#include "planner/analysis/actual_path.hpp"

#include <algorithm>
#include <ranges>

namespace weft {
namespace {

/// Nodes' clocks differ by about this much.
constexpr Seconds kSkew{0.003};

class PathFinder {
 public:
  PathFinder(const RunStatus& status, const Graph& graph) : status_(&status), graph_(&graph) {
    for (const TaskId task : status.tasks.with_placeholders().ids()) {
      for (std::size_t index = 0; index < status.tasks[task].attempts.size(); ++index) {
        const bool is_overdue = status.tasks[task].state == TaskState::running &&
                                status.elapsed > status.tasks[task].predicted.end;
        if (status.tasks[task].attempts[index].end || is_overdue) by_end_.push_back({task, index});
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

  std::optional<AttemptRef> last_needed_by(AttemptRef attempt) const {
    std::optional<AttemptRef> last;
    std::vector<TaskId> tasks = graph_->awaited_by(attempt.task);
    tasks.push_back(attempt.task);
    for (const TaskId task : tasks) {
      for (std::size_t count = task == attempt.task ? attempt.index : status_->tasks[task].attempts.size();
           count > 0; --count) {
        const AttemptRef other{task, count - 1};
        if (!precedes(other, attempt)) continue;
        if (!last || end_of(other) > end_of(*last)) last = other;
        break;
      }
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
};

}  // namespace

std::vector<AttemptRef> actual_critical_path(const RunStatus& status, const Graph& graph) {
  return PathFinder(status, graph).find();
}

}  // namespace weft
