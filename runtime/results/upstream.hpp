#pragma once

#include "runtime/results/task_results.hpp"

namespace weft {

/// How a task has ended, in this run or in an earlier one whose result stands.
struct TaskEnd {
  std::optional<TaskState> state;
  /// It differs whenever the task has run again for a reason of its own.
  std::uint64_t stamp = 0;
  /// The sequence number of that run.
  std::uint64_t executed = 0;

  bool has_succeeded() const { return state == TaskState::succeeded; }
};

using TaskEnds = PerTask<TaskEnd>;

/// What each task takes from its parents: the content of the outputs that it reads, and from a parent that it
/// only waits for, the fact of its latest run.
class Upstream {
 public:
  struct Item {
    files::Dependency::Kind kind;
    std::string_view name;
    std::uint64_t key = 0;
    /// Zero for a parent that the task has left behind.
    std::uint64_t version = 0;
    std::uint64_t executed = 0;

    /// Its part of the sum, which is the same whether or not it is reached through a join.
    std::uint64_t share() const;
  };

  /// Both must outlive it.
  Upstream(const TaskResults& results, const TaskEnds& ends) : results_(&results), ends_(&ends) {}

  /// Its parents must have ended, but for any that it may leave behind.
  std::vector<Item> items_of(TaskId task);
  /// The same holds.
  TaskEnd end_of(TaskId task, TaskState state);
  /// After the workflow has grown, or a task has a new result.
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
files::Dependency as_dependency(const Upstream::Item& item);
/// As in an item.
std::uint64_t key_of(const files::Dependency& dependency);

}  // namespace weft
