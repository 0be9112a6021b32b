#pragma once

#include <iterator>
#include <vector>

#include "weft/status/task_status.hpp"

namespace weft {

/// The tasks of a run. A loop over this, or over `ids`, visits only the user's tasks.
///
/// A task that reads a glob or a sub-workflow is replaced by the tasks that it finds. It then stays behind as
/// a placeholder, because the journal and the graph refer to it by number. Code that needs placeholders, such
/// as replay, logs and the critical path, asks for them by name.
class RunTasks {
 public:
  class Iterator {
   public:
    using value_type = TaskStatus;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const RunTasks& tasks, std::size_t first) : tasks_(&tasks), id_(tasks.next_user_task(first)) {}

    const TaskStatus& operator*() const { return (*tasks_)[id_]; }
    const TaskStatus* operator->() const { return &**this; }
    Iterator& operator++() { return *this = Iterator(*tasks_, index_of(id_) + 1); }
    Iterator operator++(int) { return std::exchange(*this, Iterator(*tasks_, index_of(id_) + 1)); }
    bool operator==(const Iterator&) const = default;

   private:
    const RunTasks* tasks_ = nullptr;
    TaskId id_{};
  };

  RunTasks() = default;
  explicit RunTasks(PerTask<TaskStatus> tasks) : all_(std::move(tasks)) {}

  Iterator begin() const { return {*this, 0}; }
  Iterator end() const { return {*this, all_.size()}; }
  std::vector<TaskId> ids() const;
  /// The run has not been planned yet.
  bool empty() const { return all_.empty(); }
  TaskStatus& operator[](TaskId task) { return all_[task]; }
  const TaskStatus& operator[](TaskId task) const { return all_[task]; }
  /// Every id is below this, so it is the size for a PerTask table. RunStatus::task_count counts the tasks.
  std::size_t id_limit() const { return all_.size(); }
  TaskId add(TaskStatus task) { return all_.add(std::move(task)); }

  PerTask<TaskStatus>& with_placeholders() { return all_; }
  const PerTask<TaskStatus>& with_placeholders() const { return all_; }
  bool is_placeholder(TaskId task) const { return is_placeholder_.contains(task) && is_placeholder_[task]; }

 private:
  // It keeps its counts in step when a task becomes a placeholder.
  friend struct RunStatus;

  void make_placeholder(TaskId task);
  TaskId next_user_task(std::size_t first) const;

  PerTask<TaskStatus> all_;
  /// This may be shorter than `all_`.
  PerTask<bool> is_placeholder_;
};

}  // namespace weft
