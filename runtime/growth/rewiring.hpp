#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "weft/model/workflow.hpp"

namespace weft {

/// Gathers the changes that some pieces make to a workflow's graph, and makes them in one pass. The workflow
/// must outlive it.
class Rewiring {
 public:
  explicit Rewiring(Workflow& whole) : whole_(&whole) {}

  /// Joins are numbered after the tasks, so until `finish` a new one has a number of another range.
  TaskId add_join(std::vector<FileId> inputs);
  void add(const Edge& edge, EdgeKinds edge_kinds) { added_.add(edge, edge_kinds); }
  /// Those that waited for `head` wait for these  instead.
  void succeed(TaskId head, std::vector<TaskId> successors) { successors_[head] = std::move(successors); }
  /// A sweep that grew with its leader: its members wait for those that they follow, and it only for the
  /// leader itself.
  void follow(TaskId leader, TaskId follower) { chained_.emplace(leader, follower); }
  /// Those that read the file read these instead.
  void replace(FileId file, std::vector<FileId> others) { replacements_[file] = std::move(others); }

  void finish() &&;

 private:
  static constexpr std::uint32_t kFirstJoin = 1U << 30U;

  TaskId provisional(TaskId vertex) const;
  void carry_over(const Edge& edge);
  /// Empty if the child should have an edge from each member.
  std::optional<TaskId> join_for(const Edge& edge, EdgeKinds edge_kinds);
  void replace_inputs(std::vector<FileId>& inputs, std::optional<TaskId> reader);

  Workflow* whole_;
  Wiring added_;
  std::set<std::pair<TaskId, TaskId>> chained_;
  std::unordered_map<TaskId, std::vector<TaskId>> successors_;
  std::unordered_map<FileId, std::vector<FileId>> replacements_;
  /// By sweep, ties, and the stand-ins for outputs that are read.
  std::map<std::tuple<TaskId, EdgeKinds, std::vector<FileId>>, TaskId> joins_;
};

}  // namespace weft
