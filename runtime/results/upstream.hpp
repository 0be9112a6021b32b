#pragma once

#include "runtime/results/task_results.hpp"

namespace weft {

/// How a task has ended, in this run or in an earlier one whose result is still valid.
struct TaskEnd {
  std::optional<TaskState> state;
  /// It changes whenever the task runs again, unless that is only to remake an output.
  std::uint64_t stamp = 0;
  /// The record's sequence number for that attempt.
  std::uint64_t executed = 0;

  bool has_succeeded() const { return state == TaskState::succeeded; }
};

using TaskEnds = PerTask<TaskEnd>;

/// Works out what a task takes from its parents. That is the content of the outputs that it reads, and for a
/// parent that it only waits for, when that parent last ran.
class Upstream {
 public:
  /// One output, parent or join that a task depends on.
  struct Item {
    files::Dependency::Kind kind;
    std::string_view name;
    std::uint64_t key = 0;
    /// It is zero for a parent that the task started without.
    std::uint64_t version = 0;
    std::uint64_t executed = 0;

    /// Gives the item's term in `sum_of`, which is the same whether or not it is reached through a join.
    std::uint64_t share() const;
  };

  /// Both arguments must outlive this object.
  Upstream(const TaskResults& results, const TaskEnds& ends) : results_(&results), ends_(&ends) {}

  /// The task's parents must have ended, except those that it may start without.
  std::vector<Item> items_of(TaskId task);
  /// It has the same precondition as `items_of`.
  TaskEnd end_of(TaskId task, TaskState state);
  /// Call it after the workflow has grown, or a task has a new result.
  void forget_joins() { joins_.clear(); }

 private:
  std::vector<Item> own_items_of(TaskId vertex) const;
  void add_output(TaskId reader, FileId id, std::vector<Item>& items) const;
  Item item_of_join(TaskId join);

  const TaskResults* results_;
  const TaskEnds* ends_;
  std::unordered_map<TaskId, Item> joins_;
};

std::uint64_t sum_of(const std::vector<Upstream::Item>& items);
/// Stores the items' sum in the result, and adds them to its dependencies.
void set_upstream(results::Result& result, const std::vector<Upstream::Item>& items);
bool is_upstream(const files::Dependency& dependency);
/// Gives the `key` of the item that the dependency was made from.
std::uint64_t key_of(const files::Dependency& dependency);

}  // namespace weft
