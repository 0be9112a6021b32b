#pragma once

#include <optional>
#include <vector>

#include "planner/search/assignment.hpp"

namespace weft {

enum class LaneId : std::uint32_t {};

/// A platform seen as single processors ("lanes"), each of which runs one task at a time. After the real
/// lanes, every join has a lane of its own on a node that does not exist.
class Lanes {
 public:
  /// Empty if the number of tasks that fit on a node depends on which tasks they are.
  static std::optional<Lanes> of(const Costs& costs);

  /// This leaves out the lanes of joins.
  std::size_t count() const { return count_; }
  std::size_t count_with_joins() const { return nodes_.size(); }
  NodeId node_of(LaneId lane) const { return nodes_[lane]; }

  /// Gives each vertex a lane, so that no two tasks of the schedule overlap in one lane.
  PerTask<LaneId> assign_lanes(const Schedule& schedule, const std::vector<TaskId>& by_start) const;

 private:
  IdVector<LaneId, NodeId> nodes_;
  std::size_t count_ = 0;
  std::size_t node_count_ = 0;
};

}  // namespace weft
