#pragma once

#include <optional>
#include <vector>

#include "planner/search/assignment.hpp"

namespace weft {

enum class LaneId : std::uint32_t {};

/// Nodes as so many lanes that each run one task at a time. Every join has a lane of its own after those, on
/// a node that does not exist.
class Lanes {
 public:
  /// None if how many tasks a node holds depends on which they are.
  static std::optional<Lanes> of(const Costs& costs);

  /// Without those of joins.
  std::size_t count() const { return index_of(first_.back()); }
  std::size_t count_with_joins() const { return nodes_.size(); }
  NodeId node_of(LaneId lane) const { return nodes_[lane]; }
  LaneId first_on(NodeId node) const { return first_[index_of(node)]; }
  std::size_t count_on(NodeId node) const {
    return index_of(first_[index_of(node) + 1]) - index_of(first_on(node));
  }

  /// A lane for each vertex, such that the schedule's tasks do not overlap in one.
  PerTask<LaneId> fit(const Schedule& schedule, const std::vector<TaskId>& by_start) const;

 private:
  IdVector<LaneId, NodeId> nodes_;
  std::vector<LaneId> first_;
};

}  // namespace weft
