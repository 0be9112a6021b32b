#pragma once

#include <map>
#include <vector>

#include "base/limits.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// The tasks that a name means: one task, or a whole sweep.
struct TaskRange {
  TaskId first{};
  std::size_t count = 1;

  auto operator<=>(const TaskRange&) const = default;
};

/// Gathers what each task waits for, and makes the graph. Where many tasks wait for the same many, it puts a
/// join between them instead of an edge for each pair.
class Dependencies {
 public:
  /// In a plain graph, edges keep no kinds.
  Dependencies(Workflow& workflow, bool is_plain) : workflow_(&workflow), is_plain_(is_plain) {}

  void add_after(TaskId task, TaskRange parents, EdgeKinds kind = EdgeKind::after);
  /// Skips the task's own outputs. The list must be sorted. If it has several files, it must outlive this
  /// object, and all tasks that read those files must pass the same list, because they are grouped by its
  /// address.
  void add_inputs(TaskId task, const std::vector<FileId>& outputs, EdgeKinds kind);

  /// Once this is true, add_after and add_inputs throw a FileError.
  bool is_past_limit() const { return edge_count_ > limits::kEdges; }

  /// Sets the tasks' inputs and the graph.
  void finish() &&;

 private:
  struct Waiters {
    std::vector<TaskId> tasks;
    TaskRange after{.count = 0};
    const std::vector<FileId>* outputs = nullptr;
    EdgeKinds kind = EdgeKind::after;

    std::size_t awaited() const { return outputs == nullptr ? after.count : outputs->size(); }
    bool needs_join() const;
    std::size_t edge_count() const {
      return needs_join() ? awaited() + tasks.size() : awaited() * tasks.size();
    }
  };

  template <class Key>
  void join_group(std::map<Key, std::size_t>& groups, const Key& key, Waiters empty_group, TaskId task);
  void count_edges(std::size_t more, TaskId task);
  /// A join would hide which of its parents the task may start without.
  bool may_share_join(TaskId task) const { return !workflow_->rules_of(task).may_start_without(); }
  void add(const Edge& edge, EdgeKinds kind);
  void add_edges(TaskRange parents, TaskId child, EdgeKinds kind);
  void link_to_writers(const std::vector<FileId>& files, TaskId child, EdgeKinds kind);
  void add_edges(const std::vector<FileId>& files, TaskId child);
  void add_join(const Waiters& group);

  Workflow* workflow_;
  bool is_plain_;
  Wiring wiring_;
  std::size_t edge_count_ = 0;
  std::vector<Waiters> groups_;
  std::map<std::pair<TaskRange, EdgeKinds>, std::size_t> groups_by_range_;
  std::map<const std::vector<FileId>*, std::size_t> groups_by_outputs_;
};

}  // namespace weft::formats
