#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "weft/model/ids.hpp"

namespace weft {

/// Tasks of which each is a child of the one before. All their other parents must already be placed.
using Chain = std::span<const TaskId>;

/// A list of task lists, stored end to end in one array.
class Paths {
 public:
  Paths() = default;
  /// Makes a path of length one from each task.
  explicit Paths(std::vector<TaskId> tasks) : tasks_(std::move(tasks)), starts_(tasks_.size()) {
    std::iota(starts_.begin(), starts_.end(), 0);
  }

  void start_new() { starts_.push_back(static_cast<std::uint32_t>(tasks_.size())); }
  void extend(TaskId task) { tasks_.push_back(task); }

  std::size_t size() const { return starts_.size(); }
  std::span<const TaskId> operator[](std::size_t path) const { return tasks_of(path, path + 1); }
  /// The tasks of the paths from `first` up to `end`, which may lie past the last path.
  std::span<const TaskId> tasks_of(std::size_t first, std::size_t end) const {
    return {tasks_.data() + starts_[first],
            tasks_.data() + (end < starts_.size() ? starts_[end] : tasks_.size())};
  }

 private:
  std::vector<TaskId> tasks_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace weft
