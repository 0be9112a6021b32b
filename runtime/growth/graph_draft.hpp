#pragma once

#include <map>
#include <set>
#include <unordered_set>

#include "weft/model/workflow.hpp"

namespace weft {

/// A workflow's graph while it is being changed. A change costs only as much as it touches, and `finish`
/// builds the new Graph once. The workflow must outlive it.
class GraphDraft {
 public:
  struct Link {
    Edge edge;
    EdgeKinds kinds;
  };

  explicit GraphDraft(Workflow& whole) : whole_(&whole), old_task_count_(whole.tasks.size()) {}

  /// Joins are numbered after the tasks, whose count still grows. So they have other ids here.
  static TaskId join_number(std::size_t number) { return static_cast<TaskId>(kFirstJoin + number); }
  static bool is_join(TaskId vertex) { return index_of(vertex) >= kFirstJoin; }

  TaskId add_join(std::vector<FileId> inputs);
  /// Questions do not see the edge before `settle`.
  void add(const Edge& edge, EdgeKinds kinds) { unsettled_.add(edge, kinds); }
  /// Removes the settled edges from the task.
  void remove_children(TaskId task);
  void settle();

  std::vector<Link> parents(TaskId vertex) const;
  std::vector<Link> children(TaskId vertex) const;
  std::optional<EdgeKinds> kinds_between(TaskId parent, TaskId child) const;
  // These are like the functions of Graph and Workflow.
  std::optional<TaskId> enclosing_end(TaskId task) const;
  std::vector<FileId>& own_inputs(TaskId vertex) const;
  std::vector<FileId> inputs_of(TaskId task) const;

  void finish() &&;

 private:
  static constexpr std::uint32_t kFirstJoin = 1U << 30U;

  /// Gives the vertex's id in the old graph, if it is there.
  std::optional<TaskId> old_id(TaskId vertex) const;
  Link link_for(const Edge& old) const;
  std::span<const Arc> old_children(TaskId vertex) const;

  Workflow* whole_;
  std::size_t old_task_count_;
  /// The tasks whose edges to their children in the old graph are gone.
  std::unordered_set<TaskId> detached_;
  Wiring unsettled_;
  /// The new edges, by parent and then child, and the other way round.
  std::map<TaskId, std::map<TaskId, Link>> new_children_;
  std::map<TaskId, std::set<TaskId>> new_parents_;
};

}  // namespace weft
