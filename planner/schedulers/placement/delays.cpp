#include "planner/schedulers/placement/delays.hpp"

namespace weft {

namespace {

/// Finds the holder at which the counts, from the latest end back, add up to more than `room`.
template <class Holders>
auto first_beyond(const Holders& holders, std::int64_t room) {
  return std::ranges::find_if(holders, [&](const auto& holder) { return (room -= holder.second) < 0; });
}

}  // namespace

Delays::Delays(const Costs& costs)
    : workflow_(&costs.workflow()),
      platform_(&costs.platform()),
      has_any_(std::ranges::any_of(workflow_->steps,
                                   [](const Step& step) { return step.unusual_rules != nullptr; })),
      deployments_(costs) {}

Seconds Delays::earliest_start(TaskId task, NodeId node) const {
  const Rules& rules = rules_of(task);
  const auto ends = latest_ends_.find(rules.category);
  const bool is_full =
      rules.most_at_once && ends != latest_ends_.end() && std::ssize(ends->second) >= *rules.most_at_once;
  Seconds start = later(is_full ? ends->second.top() : Seconds{0}, deployments_.ready_at(task, node));
  for (const Draw& draw : draws_of(rules, *platform_, {&node, 1})) {
    const auto holders = holders_.find(draw.pool);
    if (holders == holders_.end()) continue;
    const auto in_the_way = first_beyond(holders->second, draw.total - draw.count);
    if (in_the_way != holders->second.end()) start = later(start, in_the_way->first);
  }
  return start;
}

void Delays::on_placed(TaskId task, const Slot& slot) {
  deployments_.deploy(task, slot.node, slot.start);
  const Rules& rules = rules_of(task);
  for (const Draw& draw : draws_of(rules, *platform_, {&slot.node, 1})) {
    auto& holders = holders_[draw.pool];
    holders.emplace(slot.end, draw.count);
    if (const auto last = first_beyond(holders, draw.total); last != holders.end())
      holders.erase(std::next(last), holders.end());
  }
  if (!rules.most_at_once) return;
  auto& ends = latest_ends_[rules.category];
  ends.push(slot.end);
  if (std::ssize(ends) > *rules.most_at_once) ends.pop();
}

}  // namespace weft
