#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "weft/model/ids.hpp"

namespace weft::engine {

/// How far each task with `repeat` has come.
class LoopTracker {
 public:
  int iterations_done(TaskId task) const { return find(task).done; }
  /// The node that has the loop's node-local outputs. On any other node, the loop would start over.
  std::optional<NodeId> node_with_state(TaskId task) const { return find(task).node_with_state; }

  void set(TaskId task, int iterations_done, std::optional<NodeId> node_with_state = std::nullopt) {
    loops_[task] = {iterations_done, node_with_state};
  }
  void reset(TaskId task) { loops_.erase(task); }
  /// The loops that are still running there keep their state until their attempts end.
  void on_node_lost(NodeId node, std::span<const TaskId> running) {
    std::erase_if(loops_, [&](const auto& entry) {
      return entry.second.node_with_state == node && std::ranges::count(running, entry.first) == 0;
    });
  }

 private:
  struct Loop {
    int done = 0;
    std::optional<NodeId> node_with_state;
  };

  Loop find(TaskId task) const {
    const auto loop = loops_.find(task);
    return loop == loops_.end() ? Loop{} : loop->second;
  }

  std::map<TaskId, Loop> loops_;
};

}  // namespace weft::engine
