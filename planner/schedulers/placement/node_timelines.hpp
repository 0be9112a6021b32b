#pragma once

#include <optional>
#include <vector>

#include "planner/schedulers/placement/candidate_nodes.hpp"
#include "planner/schedulers/placement/timeline.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

/// The reservations on all nodes, and the nodes that are worth trying given those reservations.
class NodeTimelines {
 public:
  explicit NodeTimelines(const Costs& costs);

  const Timeline& operator[](NodeId node) const { return timelines_[node]; }
  const Demand& demand_of(TaskId task) const { return shapes_.demand(costs_->need_of(task)); }
  const std::vector<CandidateNodes::Entry>& candidates() const { return candidates_.all(); }
  void consider_all_nodes();

  void reserve(TaskId task, const Slot& slot) {
    timelines_[slot.node].reserve(slot.start, slot.end, demand_of(task));
    candidates_.use(slot.node);
  }
  /// Holds the slot until `end_last_trial`. Until then, only other trials may be reserved.
  void reserve_on_trial(TaskId task, const Slot& slot);
  void end_last_trial();

 private:
  struct Trial {
    TaskId task;
    Slot slot;
    /// The node that this trial made a candidate.
    std::optional<NodeId> added_twin;
  };

  const Costs* costs_;
  Shapes shapes_;
  CandidateNodes candidates_;
  PerNode<Timeline> timelines_;
  std::vector<Trial> trials_;
};

}  // namespace weft
