#pragma once

#include <span>
#include <vector>

#include "planner/search/assignment.hpp"

namespace weft {

/// Groups the tasks that exchange the most data, at several levels. Level 0 has each task alone, and each
/// further level allows a cluster twice as much work.
class TaskClusters {
 public:
  /// The costs must outlive it.
  explicit TaskClusters(const Costs& costs);

  std::size_t level_count() const { return levels_.size(); }
  std::span<const TaskId> cluster_of(TaskId task, std::size_t level) const {
    return levels_[level].members[levels_[level].leaders[task]];
  }
  /// The tasks that it exchanges data with, each with the mean time that this takes.
  std::span<const std::pair<TaskId, Seconds>> partners_of(TaskId task) const { return partners_[task]; }

  /// Gives each cluster, the largest first, the node where its work and its transfers would end soonest.
  PerTask<NodeId> spread_over_nodes(std::size_t level) const;

 private:
  struct Level {
    PerTask<TaskId> leaders;
    /// Only a leader has members, and work.
    PerTask<std::vector<TaskId>> members;
    PerTask<Seconds> work;
  };

  /// Gives false if no two clusters could be merged.
  bool merge(Level& level, Seconds most_work) const;

  const Costs* costs_;
  PerTask<std::vector<std::pair<TaskId, Seconds>>> partners_;
  std::vector<Level> levels_;
};

}  // namespace weft
