#pragma once

#include <span>
#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// Lists of tasks, end to end in one array.
class Paths {
 public:
  void start_new() { starts_.push_back(tasks_.size()); }
  void extend(TaskId task) { tasks_.push_back(task); }

  std::size_t size() const { return starts_.size(); }
  std::span<const TaskId> operator[](std::size_t path) const {
    const std::size_t end = path + 1 < starts_.size() ? starts_[path + 1] : tasks_.size();
    return std::span(tasks_).subspan(starts_[path], end - starts_[path]);
  }

 private:
  std::vector<TaskId> tasks_;
  std::vector<std::size_t> starts_;
};

/// Above this many tasks, critical_paths follows lengths computed once instead of updating them.
inline constexpr std::size_t kExactPathsUpTo = 10'000;

/// The longest path by mean costs, then the longest among the remaining tasks, and so on.
Paths critical_paths(const Costs& costs);

/// Khan's groups: going round the paths, what can be taken from the front of each because its parents are
/// taken.
Paths constrained_critical_paths(const Costs& costs);

}  // namespace weft
