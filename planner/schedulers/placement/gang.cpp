#include "planner/schedulers/placement/gang.hpp"

#include <algorithm>
#include <set>

namespace weft {
namespace {

/// The first time from the slot's start at which its node and `count` of `others` are all free. It leaves
/// only those in `others`.
Seconds first_common_start(const Slot& slot, const Demand& demand, const NodeTimelines& timelines,
                           std::size_t count, std::vector<NodeId>& others) {
  std::vector<std::pair<Seconds, NodeId>> starts(others.size());
  for (Seconds start = slot.start;;) {
    const auto start_on = [&](NodeId node) {
      return std::pair(timelines[node].earliest_start(start, slot.end - slot.start, demand), node);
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

}  // namespace

Gang find_gang(TaskId task, const Slot& first, const NodeTimelines& timelines, const Costs& costs) {
  // The task runs at the speed of its slowest node, so try each run time that it could have.
  const Seconds own_length = costs.run_time(task, first.node);
  std::set<Seconds> lengths;
  for (const NodeId node : costs.kinds().examples())
    lengths.insert(later(own_length, costs.run_time(task, node)));
  lengths.erase(kNever);

  Slot best{first.node, first.start, kNever};
  std::vector<NodeId> partners;
  for (const Seconds length : lengths) {
    if (first.start + length >= best.end) break;
    std::vector<NodeId> others;
    for (const NodeId node : costs.nodes()) {
      if (node != first.node && costs.run_time(task, node) <= length) others.push_back(node);
    }
    if (std::ssize(others) < costs.partner_count(task)) continue;
    const Seconds start =
        first_common_start({first.node, first.start, first.start + length}, timelines.demand_of(task),
                           timelines, static_cast<std::size_t>(costs.partner_count(task)), others);
    if (start + length >= best.end) continue;
    best = {first.node, start, start + length};
    partners = std::move(others);
  }
  return {partners.empty() ? first : best, std::move(partners)};
}

}  // namespace weft
