#pragma once

#include <map>
#include <optional>
#include <string>

#include "weft/model/costs.hpp"

namespace weft::app {

/// Moves or drops the pins of tasks' jobs that wait for their nodes.
class TaskPins {
 public:
  struct Pin {
    std::string job_id;
    TaskId task{};
    NodeId planned{};
    /// This is the planned node, or an equal one.
    NodeId node{};
    Seconds submitted{0};
    /// Waiting for that node pays until then.
    Seconds ends = kNever;
    bool was_wait_asked = false;
  };

  /// The costs must outlive it.
  explicit TaskPins(const Costs& costs) : costs_(&costs) {}

  Pin pin_for(std::string job_id, TaskId task, NodeId planned, Seconds now) const;
  /// Call this while the job waits. If it drops the pin, it says why for the user, and else gives an empty
  /// text.
  std::string review(std::optional<Pin>& pin, Seconds now);

 private:
  /// Says how much later the task would end on another node.
  Seconds gain_of(const Pin& pin) const;
  void move_to_equal_node(Pin& pin, Seconds now);
  bool has_room(NodeId node, TaskId task, Seconds now);

  const Costs* costs_;
  /// What is free on each node, and when that was read.
  std::map<std::string, Resources> room_;
  Seconds room_read_ = -kNever;
};

}  // namespace weft::app
