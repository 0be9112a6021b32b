#pragma once

#include "weft/engine/commands.hpp"
#include "weft/model/costs.hpp"

namespace weft::engine {

/// The state and the attempts of each task. Only this class changes them, and it throws a std::logic_error
/// for a change that makes no sense.
class TaskTable {
 public:
  /// The graph's joins have entries too, which stay pending.
  struct Entry {
    TaskState state = TaskState::pending;
    /// Its parents have ended in such a way that it is to run.
    bool is_admitted = false;
    /// The driver has yet to say whether it needs to run.
    bool awaits_check = false;
    /// It has succeeded at some time, even if it now runs again to make a lost file.
    bool has_succeeded = false;
    /// Its last attempt succeeded. It may be pending again, but has not started over.
    bool result_is_valid = false;
    /// A parent lost a file and could not make it again, so this task must not start again.
    bool has_lost_parent = false;
    /// It is being stopped at someone's request.
    bool is_cancelled = false;
    /// The number of its latest attempt.
    int attempts = 0;
    /// This also counts the second attempts that never took the first's place.
    int numbers_used = 0;
    /// How many of its parents have succeeded, and are running again to make a lost file.
    std::uint32_t remade_parents = 0;
    Seconds started{0};

    bool waits_for_parent() const { return remade_parents > 0 || has_lost_parent; }
  };

  explicit TaskTable(const Costs& costs) { grow(costs); }
  void grow(const Costs& grown);

  const Entry& operator[](TaskId vertex) const { return entries_[vertex]; }
  bool contains(TaskId vertex) const { return entries_.contains(vertex); }
  bool is_pending(TaskId task) const { return entries_[task].state == TaskState::pending; }
  bool is_running(TaskId task) const { return entries_[task].state == TaskState::running; }
  bool is_finished(TaskId task) const { return has_ended(entries_[task].state); }
  /// It is pending, and its parents no longer hold it up.
  bool is_ready(TaskId task) const {
    const Entry& entry = entries_[task];
    return is_pending(task) && entry.is_admitted && !entry.awaits_check && !entry.waits_for_parent();
  }
  std::size_t unfinished_count() const { return unfinished_; }

  void admit(TaskId task, bool awaits_check);
  void on_checked(TaskId task) { entries_[task].awaits_check = false; }
  Attempt start(TaskId task, Seconds now);
  /// The attempt has waited in a queue, and only now begun to run.
  void on_began(TaskId task, Seconds now) { entries_[task].started = now; }
  /// Makes a running task pending again.
  void requeue(TaskId task) { change(task, TaskState::pending, is_running(task)); }
  /// The attempt never began, so the next one gets its number.
  void uncount_attempt(TaskId task) { entries_[task].attempts = --entries_[task].numbers_used; }
  Attempt number_second_attempt(TaskId task) { return {task, ++entries_[task].numbers_used}; }
  /// A running task goes on with its second attempt, which started at that time.
  void replace_attempt(Attempt second, Seconds started);
  void mark_cancelled(TaskId task) { entries_[task].is_cancelled = true; }
  void finish(TaskId task, TaskState state);
  /// Makes a task that has succeeded pending again.
  void reopen(TaskId task);
  /// Makes a task that has failed, was cancelled or was blocked pending again, and no longer admitted.
  void revive(TaskId task);

  void set_remade_parents(TaskId vertex, std::uint32_t count, bool has_lost_parent);
  /// Says whether that was the last parent that the vertex waited for.
  bool on_parent_remade(TaskId vertex) { return --entries_[vertex].remade_parents == 0; }

 private:
  void change(TaskId task, TaskState next, bool is_allowed);

  PerTask<Entry> entries_;
  std::size_t task_count_ = 0;
  std::size_t unfinished_ = 0;
};

}  // namespace weft::engine
