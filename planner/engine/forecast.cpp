#include "weft/engine/engine.hpp"
#include "weft/schedulers/profile.hpp"

namespace weft {

/// Lays out the rest of the plan from now, with run times scaled by how the finished tasks compared with
/// theirs.
Seconds Engine::forecast(Seconds now) const {
  const double pace = succeeded_planned_.count() > 0 ? succeeded_actual_ / succeeded_planned_ : 1;
  PerTask<Seconds> ends(tasks_.size(), now);
  PerNode<Profile> profiles;
  for (const Node& node : costs_->platform().nodes) profiles.add(Profile(node.capacity));
  Seconds last = now;
  const auto occupy = [&](TaskId task, Seconds start, Seconds end) {
    profiles[(*schedule_)[task].node].reserve(start, end, costs_->needs(task));
    ends[task] = end;
    for (const Arc arc : costs_->graph().children(task)) {
      if (costs_->graph().is_join(arc.child)) ends[arc.child] = std::max(ends[arc.child], end);
    }
    last = std::max(last, end);
  };

  for (const TaskId task : order_) {
    if (tasks_[task].state != TaskState::running) continue;
    occupy(task, now, std::max(now, tasks_[task].started + (planned_length(task) * pace)));
  }
  PerNode<Seconds> latest_start(nodes_.size(), now);
  for (const TaskId task : order_) {
    if (tasks_[task].state != TaskState::pending) continue;
    const NodeId node = (*schedule_)[task].node;
    Seconds ready = latest_start[node];
    for (const Edge& edge : costs_->graph().parents(task)) ready = std::max(ready, ends[edge.parent]);
    const Seconds length = planned_length(task) * pace;
    latest_start[node] = profiles[node].earliest_start(ready, length, costs_->needs(task));
    occupy(task, latest_start[node], latest_start[node] + length);
  }
  return last;
}

}  // namespace weft
