#pragma once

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

  void start(const wire::StartTask& order) { tasks_.emplace_back(order, setting_, cores_, log_); }
  void stop_all();
  bool idle() const { return tasks_.empty(); }

  /// What to wait for, and how long at most, before the next `advance`.
  std::vector<int> descriptors() const;
  RunningTask::Duration time_to_deadline() const;
  /// Logs output, reaps processes and keeps deadlines. Gives the attempts that have ended.
  std::vector<wire::TaskEnded> advance(const std::vector<int>& readable);

 private:
  TaskSetting setting_;
  CorePool cores_;
  OutputLogWriter log_;
  std::list<RunningTask> tasks_;
};

}  // namespace weft
