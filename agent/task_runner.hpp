#pragma once

#include <deque>
#include <list>

#include "weft/agent/running_task.hpp"

namespace weft {

/// All of one node's tasks. When it is destroyed, none of their processes remain.
class TaskRunner {
 public:
  TaskRunner(const std::string& node, const wire::RunPlaces& places, const os::Path& local_parent,
             CorePool cores);
  TaskRunner(const TaskRunner&) = delete;
  TaskRunner& operator=(const TaskRunner&) = delete;
  ~TaskRunner();

  const os::Path& local_folder() const { return setting_.local_folder(); }
  /// Starts its tasks, or holds them until they have room.
  void take(const wire::Orders& orders);
  std::size_t held_count() const { return held_.size(); }
  void stop_all();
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

  RunClock clock_;
  TaskSetting setting_;
  CorePool cores_;
  OutputLogWriter log_;
  std::list<RunningTask> tasks_;
  std::deque<Held> held_;
  bool is_stopping_ = false;
};

}  // namespace weft
