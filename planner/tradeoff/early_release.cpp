#include "planner/tradeoff/early_release.hpp"

#include <set>

#include "planner/search/partial_plan.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft {
namespace {

/// The times after which the expensive nodes work at less than a quarter, or three quarters, of their best
/// rate.
std::set<Seconds> release_times(const Schedule& schedule, const Costs& costs,
                                const PerNode<bool>& is_expensive) {
  std::vector<std::pair<Seconds, double>> done_by;
  for (const TaskId task : costs.tasks()) {
    const Slot& slot = schedule[task];
    if (is_expensive[slot.node])
      done_by.emplace_back(slot.end, (slot.end - slot.start).count() * costs.needs(task).cores);
  }
  if (done_by.empty()) return {};
  std::ranges::sort(done_by);
  double total = 0;
  double best_rate = 0;
  for (auto& [time, work] : done_by) {
    work = total += work;
    best_rate = std::max(best_rate, work / time.count());
  }
  std::set<Seconds> times;
  for (const double share : {0.25, 0.75}) {
    const auto gain = [&](const auto& point) {
      return point.second - (share * best_rate * point.first.count());
    };
    times.insert(std::ranges::max(done_by, {}, gain).first);
  }
  times.erase(done_by.back().first);
  return times;
}

}  // namespace

std::vector<Schedule> early_release_schedules(const Schedule& schedule, const Costs& costs) {
  const PerNode<Node>& nodes = costs.platform().nodes;
  PerNode<bool> is_expensive(nodes.size());
  std::vector<NodeId> cheap;
  for (const NodeId node : costs.nodes()) {
    is_expensive[node] = nodes[node].price_per_hour() > nodes.begin()->price_per_hour();
    if (!is_expensive[node]) cheap.push_back(node);
  }
  std::vector<Schedule> variants;
  for (const Seconds time : release_times(schedule, costs, is_expensive)) {
    PartialPlan partial(costs);
    for (const TaskId task : costs.tasks()) {
      partial.ranks[task] = -schedule[task].start;
      if (schedule[task].end <= time) partial.nodes[task] = schedule[task].node;
    }
    variants.push_back(complete_plan(partial, costs, cheap));
  }
  return variants;
}

std::vector<Plan> predict_early_releases(const Plan& plan, const Costs& costs) {
  std::vector<Plan> plans;
  for (const Schedule& variant : early_release_schedules(plan.schedule, costs)) {
    const auto saved = std::make_shared<SavedPlan>();
    for (const TaskId task : costs.tasks())
      saved->tasks[costs.workflow().tasks[task].name] = {costs.platform().nodes[variant[task].node].name,
                                                         variant[task].start};
    plans.push_back(predict(costs, {.saved = saved}));
    plans.back().algorithm = plan.algorithm + "+tail";
  }
  return plans;
}

}  // namespace weft
