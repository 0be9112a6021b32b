#pragma once

#include <map>
#include <vector>

#include "weft/model/limits.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// The tasks that a name stands for: one, or a whole sweep.
struct TaskRange {
  TaskId first{};
  std::size_t count = 1;

  auto operator<=>(const TaskRange&) const = default;
};

/// Gathers what each task waits for, and makes the graph. Where many tasks wait for the same many, it puts a
/// join between them instead of an edge for each pair.
class Dependencies {
 public:
  explicit Dependencies(Workflow& workflow) : workflow_(&workflow) {}

  void add_after(TaskId task, TaskRange parents);
  /// Passes over the task's own outputs. The list is sorted. Unless it has just one, it must outlive this,
  /// and be the same object for all who read the same.
  void add_inputs(TaskId task, const std::vector<FileId>& outputs);

  /// Both throw a FileError once this is true.
  bool is_past_limit() const { return edge_count_ > limits::kEdges; }

  /// Sets the tasks' inputs and the graph.
  void finish() &&;

 private:
  struct Waiters {
    std::vector<TaskId> tasks;
    TaskRange after{.count = 0};
    const std::vector<FileId>* outputs = nullptr;

    std::size_t awaited() const { return outputs == nullptr ? after.count : outputs->size(); }
    bool needs_join() const;
    std::size_t edge_count() const {
      return needs_join() ? awaited() + tasks.size() : awaited() * tasks.size();
    }
  };

  template <class Key>
  void join_group(std::map<Key, std::size_t>& groups, const Key& key, Waiters fresh, TaskId task);
  void count_edges(std::size_t more, TaskId task);
  void add_edges(TaskRange parents, TaskId child);
  void add_edges(const std::vector<FileId>& files, TaskId child);
  void add_join(const Waiters& group);

  Workflow* workflow_;
  std::vector<Edge> edges_;
  std::size_t edge_count_ = 0;
  std::vector<Waiters> groups_;
  std::map<TaskRange, std::size_t> groups_by_range_;
  std::map<const std::vector<FileId>*, std::size_t> groups_by_outputs_;
};

}  // namespace weft
