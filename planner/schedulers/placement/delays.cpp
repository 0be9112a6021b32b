#include "planner/schedulers/placement/delays.hpp"

namespace weft {

Delays::Delays(const Costs& costs)
    : workflow_(&costs.workflow()),
      has_any_(std::ranges::any_of(workflow_->steps,
                                   [](const Step& step) { return step.unusual_rules != nullptr; })),
      deployments_(costs) {}

Seconds Delays::earliest_start(TaskId task, NodeId node) const {
  const Rules& rules = rules_of(task);
  const auto ends = latest_ends_.find(rules.category);
  const bool is_full =
      rules.most_at_once && ends != latest_ends_.end() && std::ssize(ends->second) >= *rules.most_at_once;
  return later(is_full ? ends->second.top() : Seconds{0}, deployments_.ready_at(task, node));
}

void Delays::on_placed(TaskId task, const Slot& slot) {
  deployments_.deploy(task, slot.node, slot.start);
  const Rules& rules = rules_of(task);
  if (!rules.most_at_once) return;
  auto& ends = latest_ends_[rules.category];
  ends.push(slot.end);
  if (std::ssize(ends) > *rules.most_at_once) ends.pop();
}

}  // namespace weft
