#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"

namespace weft::engine {

/// How far each task with `repeat` has come.
class LoopTracker {
 public:
  /// A loop's node-local outputs. On any other node, the loop would start over.
  struct LocalState {
    NodeId node{};
    /// When the first of the iterations that made them began.
    Seconds since{0};
  };

  int iterations_done(TaskId task) const { return find(task).done; }
  std::optional<LocalState> local_state(TaskId task) const { return find(task).local_state; }
  std::optional<NodeId> node_with_state(TaskId task) const {
    const std::optional<LocalState> state = local_state(task);
    return state ? std::optional(state->node) : std::nullopt;
  }

  void set(TaskId task, int iterations_done, std::optional<LocalState> local_state = std::nullopt) {
    loops_[task] = {iterations_done, local_state};
  }
  void reset(TaskId task) { loops_.erase(task); }
  /// The loops that are still running there keep their state until their attempts end.
  void on_node_lost(NodeId node, std::span<const TaskId> running) {
    std::erase_if(loops_, [&](const auto& entry) {
      return node_with_state(entry.first) == node && std::ranges::count(running, entry.first) == 0;
    });
  }

 private:
  struct Loop {
    int done = 0;
    std::optional<LocalState> local_state;
  };

  Loop find(TaskId task) const {
    const auto loop = loops_.find(task);
    return loop == loops_.end() ? Loop{} : loop->second;
  }

  std::map<TaskId, Loop> loops_;
};

}  // namespace weft::engine
