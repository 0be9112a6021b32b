#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "weft/model/workflow.hpp"

namespace weft {

/// Collects the changes that fragments make to a workflow's graph, and applies them in one pass. The workflow
/// must outlive it.
class Rewiring {
 public:
  explicit Rewiring(Workflow& whole) : whole_(&whole) {}

  /// Joins are numbered after the tasks, whose count still grows. So the id is provisional until `finish`.
  TaskId add_join(std::vector<FileId> inputs);
  void add(const Edge& edge, EdgeKinds edge_kinds) { added_.add(edge, edge_kinds); }
  /// The children of `head` will wait for `successors` instead.
  void replace_parent(TaskId head, std::vector<TaskId> successors) {
    successors_[first_of_loop(head)] = std::move(successors);
  }
  /// Notes that a loop's new end task will be replaced too, before `finish`.
  void continue_loop(TaskId reader, TaskId end_task) {
    passed_ends_[first_of_loop(reader)].push_back(end_task);
    firsts_of_loops_[end_task] = first_of_loop(reader);
  }
  /// Notes that a sweep was expanded together with its leader. Its members already wait for the leader's
  /// members that they follow, so the edge between the two heads stays as it is.
  void follow(TaskId leader, TaskId follower) { chained_.emplace(leader, follower); }
  /// The readers of `file` will read `others` instead.
  void replace_file(FileId file, std::vector<FileId> others) { replacements_[file] = std::move(others); }

  void finish() &&;

 private:
  static constexpr std::uint32_t kFirstJoin = 1U << 30U;

  TaskId first_of_loop(TaskId task) const {
    return firsts_of_loops_.contains(task) ? firsts_of_loops_.at(task) : task;
  }
  TaskId provisional(TaskId vertex) const;
  void carry_over(const Edge& edge);
  /// Gives a join between a sweep's members and the edge's child, or nothing if direct edges are few enough.
  std::optional<TaskId> join_for(const Edge& edge, EdgeKinds edge_kinds);
  void replace_inputs(std::vector<FileId>& inputs, std::optional<TaskId> reader);

  Workflow* whole_;
  Wiring added_;
  std::set<std::pair<TaskId, TaskId>> chained_;
  std::unordered_map<TaskId, std::vector<TaskId>> successors_;
  /// These map each end task that was added and replaced to the reader that is in the graph, and back.
  std::unordered_map<TaskId, TaskId> firsts_of_loops_;
  std::unordered_map<TaskId, std::vector<TaskId>> passed_ends_;
  std::unordered_map<FileId, std::vector<FileId>> replacements_;
  /// The key is the sweep, the edge's kinds, and the placeholders for the members' outputs that the child
  /// reads.
  std::map<std::tuple<TaskId, EdgeKinds, std::vector<FileId>>, TaskId> joins_;
};

}  // namespace weft
