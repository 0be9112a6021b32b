#include "planner/tradeoff/cheap_tails.hpp"

#include <set>

#include "planner/search/following.hpp"
#include "weft/simulator/prediction.hpp"

namespace weft {
namespace {

/// The times from which the dear nodes do less than a quarter, or three quarters, of their best rate of work.
std::set<Seconds> times_to_give_back(const Schedule& schedule, const Costs& costs,
                                     const PerNode<bool>& is_dear) {
  std::vector<std::pair<Seconds, double>> done_by;
  for (const TaskId task : costs.tasks()) {
    const Slot& slot = schedule[task];
    if (is_dear[slot.node])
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

std::vector<Schedule> cheap_tails_of(const Schedule& schedule, const Costs& costs) {
  const PerNode<Node>& nodes = costs.platform().nodes;
  PerNode<bool> is_dear(nodes.size());
  std::vector<NodeId> cheap;
  for (const NodeId node : costs.nodes()) {
    is_dear[node] = nodes[node].price_per_hour() > nodes.begin()->price_per_hour();
    if (!is_dear[node]) cheap.push_back(node);
  }
  std::vector<Schedule> tails;
  for (const Seconds time : times_to_give_back(schedule, costs, is_dear)) {
    Outline outline(costs);
    for (const TaskId task : costs.tasks()) {
      outline.ranks[task] = -schedule[task].start;
      if (schedule[task].end <= time) outline.nodes[task] = schedule[task].node;
    }
    tails.push_back(fill_in(outline, costs, cheap));
  }
  return tails;
}

std::vector<Plan> predict_cheap_tails_of(const Plan& plan, const Costs& costs) {
  std::vector<Plan> plans;
  for (const Schedule& tail : cheap_tails_of(plan.schedule, costs)) {
    const auto saved = std::make_shared<SavedPlan>();
    for (const TaskId task : costs.tasks())
      saved->tasks[costs.workflow().tasks[task].name] = {costs.platform().nodes[tail[task].node].name,
                                                         tail[task].start};
    plans.push_back(predict(costs, {.saved = saved}));
    plans.back().algorithm = plan.algorithm + "+tail";
  }
  return plans;
}

}  // namespace weft
