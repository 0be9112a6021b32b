#include "planner/engine/dispatch/dispatch_policy.hpp"

namespace weft::engine {

bool DispatchPolicy::is_reserved_for_gang(TaskId task, NodeId node, Seconds now) const {
  const RunQueues& queues = state_->queues;
  for (const Rank rank : queues.gangs_on(node)) {
    if (rank >= queues.rank_of(task)) return false;
    const TaskId gang = queues.order()[rank];
    const bool is_expected =
        queues.stage(gang) != Stage::unplaced && !state_->limits.deferred_task() && expects_gang(gang, now);
    Resources both = state_->retries.demand(task, node);
    both += state_->retries.demand(gang, node);
    if ((queues.stage(gang) == Stage::ready || is_expected) && !state_->nodes.free_on(node).covers(both))
      return true;
  }
  return false;
}

bool DispatchPolicy::is_reserved_against(TaskId task, NodeId node, Seconds now) {
  if (is_reserved_for_gang(task, node, now)) return true;
  // Near the deadline, the task that it would wait for may never start.
  if (state_->limits.deferred_task()) return false;
  // The plan has such a task wait for all its parents, so its place in the order says nothing.
  if (state_->rules_of(task).may_start_without()) return false;
  const auto awaited = state_->queues.first_awaited_on(node);
  return awaited && state_->queues.rank_of(*awaited) <= state_->queues.rank_of(task) &&
         waits_for(*awaited, task, node, now);
}

}  // namespace weft::engine
