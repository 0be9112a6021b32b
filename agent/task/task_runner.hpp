#pragma once

#include <deque>
#include <list>

#include "agent/task/running_task.hpp"
#include "agent/transfer/file_transfer.hpp"

namespace weft {

/// All of one node's tasks. When it is destroyed, none of their processes remain.
class TaskRunner {
 public:
  /// It offers the courier the outputs of each success. That must outlive it.
  TaskRunner(TaskTools tools, FileTransfer& transfer);
  TaskRunner(const TaskRunner&) = delete;
  TaskRunner& operator=(const TaskRunner&) = delete;
  ~TaskRunner();

  /// Empty unless the tasks' output cannot be kept.
  const std::string& trouble() const { return tools_.log.failure(); }
  /// Starts its tasks, or holds them until they have room.
  void take(const wire::Orders& orders);
  SavedFiles saved_files() const { return tools_.setting.saved_files(); }
  std::size_t held_count() const { return held_.size(); }
  void stop_all();
  /// Kills them at once, with no report, and leaves their outputs, which another attempt may own by now.
  void abandon_all();
  bool idle() const { return tasks_.empty() && held_.empty(); }

  /// What to wait for, and how long at most, before the next `advance`.
  std::vector<int> descriptors() const;
  RunningTask::Duration time_to_deadline() const;
  /// Logs output, reaps processes and keeps deadlines. Adds the attempts that have ended or waited too long.
  void advance(const std::vector<int>& readable, wire::Reports& reports);

 private:
  struct Held {
    wire::StartTask order;
    os::Stopwatch age;
  };

  void start_held();

  TaskTools tools_;
  FileTransfer* transfer_;
  std::list<RunningTask> tasks_;
  std::deque<Held> held_;
  bool is_stopping_ = false;
};

}  // namespace weft
