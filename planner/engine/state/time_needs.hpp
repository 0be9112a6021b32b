#pragma once

#include <set>
#include <unordered_map>

#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"

namespace weft::engine {

/// What a run has learnt about the tasks for which its jobs were too short.
class TimeNeeds {
 public:
  /// A task that a job's time limit has cut off is taken to need at least this long.
  Seconds least_time(TaskId task) const {
    const auto entry = least_times_.find(task);
    return entry == least_times_.end() ? Seconds{0} : entry->second;
  }
  /// The first of them may only have waited for the task's parents.
  bool has_missed_longest_jobs(TaskId task) const {
    const auto entry = missed_.find(task);
    return entry != missed_.end() && entry->second.size() > 2;
  }

  void on_cut_off(TaskId task, Seconds age) { least_times_[task] = later(least_time(task), age) * 2; }
  /// A job of the greatest length had run nothing, and still had too little time left for the task.
  void on_missed(TaskId task, Seconds start_of_job) { missed_[task].insert(start_of_job); }

 private:
  std::unordered_map<TaskId, Seconds> least_times_;
  std::unordered_map<TaskId, std::set<Seconds>> missed_;
};

}  // namespace weft::engine
