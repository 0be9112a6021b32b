// Tasks that span nodes. A scheduler chooses the first node as for any task, and this adds the others.

#include <set>

#include "planner/schedulers/placement/placement.hpp"

namespace weft {

Seconds Placement::first_common_start(TaskId task, const Slot& slot, std::vector<NodeId>& others) const {
  const auto count = static_cast<std::size_t>(costs_->partner_count(task));
  std::vector<std::pair<Seconds, NodeId>> starts(others.size());
  for (Seconds start = slot.start;;) {
    const auto start_on = [&](NodeId node) {
      return std::pair(timelines_[node].earliest_start(start, slot.end - slot.start, demand_of(task)), node);
    };
    std::ranges::transform(others, starts.begin(), start_on);
    std::ranges::nth_element(starts, starts.begin() + static_cast<std::ptrdiff_t>(count - 1));
    const Seconds all_free = later(starts[count - 1].first, start_on(slot.node).first);
    if (std::exchange(start, all_free) != all_free) continue;
    others.resize(count);
    std::ranges::transform(std::span(starts).first(count), others.begin(),
                           &std::pair<Seconds, NodeId>::second);
    std::ranges::sort(others);
    return start;
  }
}

/// It goes at the pace of its slowest node, so each pace is tried.
void Placement::reserve_gang(TaskId task, const Slot& slot) {
  const Seconds own_length = costs_->run_time(task, slot.node);
  std::set<Seconds> lengths;
  for (const NodeId node : costs_->kinds().examples())
    lengths.insert(later(own_length, costs_->run_time(task, node)));
  lengths.erase(kNever);

  Slot best{slot.node, slot.start, kNever};
  std::vector<NodeId> partners;
  for (const Seconds length : lengths) {
    if (slot.start + length >= best.end) break;
    std::vector<NodeId> others;
    for (const NodeId node : costs_->nodes()) {
      if (node != slot.node && costs_->run_time(task, node) <= length) others.push_back(node);
    }
    if (std::ssize(others) < costs_->partner_count(task)) continue;
    const Seconds start = first_common_start(task, {slot.node, slot.start, slot.start + length}, others);
    if (start + length >= best.end) continue;
    best = {slot.node, start, start + length};
    partners = std::move(others);
  }
  reserve(task, partners.empty() ? slot : best, partners);
}

void Placement::reserve(TaskId task, const Slot& slot, const std::vector<NodeId>& partners) {
  schedule_[task] = slot;
  schedule_.partners[task] = partners;
  for (const NodeId node : schedule_.nodes_of(task)) {
    timelines_[node].reserve(slot.start, slot.end, demand_of(task));
    open_.use(node);
  }
}

}  // namespace weft
