#include "runtime/coordinator/checkpoints.hpp"

namespace weft {

void Checkpoints::order_if_due() {
  const engine::EngineState& state = run_->engine.state();
  for (const NodeId node : run_->costs().nodes()) {
    if (state.deadline_on(node) == kNever || run_->now < state.time_to_save({.grace = kNever}, node))
      continue;
    for (const Attempt attempt : run_->engine.running_on(node)) {
      const Checkpoint& checkpoint =
          state.limits.checkpoint_of(run_->costs().workflow().step_of(attempt.task));
      if (!checkpoint.is_set() || run_->now < state.time_to_save(checkpoint, node) ||
          !asked_.emplace(attempt.task, attempt.number).second)
        continue;
      wire::CheckpointOrder& order = *run_->outbox.orders_for(node).add_checkpoints();
      order.mutable_attempt()->set_task(index_of(attempt.task));
      order.mutable_attempt()->set_attempt(attempt.number);
      order.set_grace_seconds(later(state.deadline_on(node) - run_->now, Seconds{0}).count());
    }
  }
}

void Checkpoints::on_back(NodeId node) {
  for (const Attempt attempt : run_->engine.running_on(node)) asked_.erase({attempt.task, attempt.number});
}

Seconds Checkpoints::longest_grace() const {
  Seconds longest{0};
  for (const NodeId node : run_->costs().nodes()) {
    for (const Attempt attempt : run_->engine.running_on(node)) {
      const Checkpoint& checkpoint = run_->costs().workflow().rules_of(attempt.task).checkpoint;
      if (checkpoint.is_set()) longest = later(longest, checkpoint.grace);
    }
  }
  return longest;
}

}  // namespace weft
