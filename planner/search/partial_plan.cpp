#include "planner/search/partial_plan.hpp"

#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/placement/placement.hpp"

namespace weft {

Schedule complete_plan(const PartialPlan& partial, const Costs& costs, std::span<const NodeId> others) {
  Placement placement(costs);
  placement.consider_all_nodes();
  for (const TaskId task : in_rank_order(costs.graph(), partial.ranks)) {
    const auto node = costs.graph().is_join(task) ? std::nullopt : partial.nodes[task];
    node ? placement.place(task, *node) : placement.place_among(task, others);
  }
  return std::move(placement).take();
}

Plan follow_saved_plan(const SavedPlan& saved, const Costs& costs) {
  std::unordered_map<std::string_view, NodeId> by_name;
  std::vector<NodeId> own;
  for (const NodeId node : costs.nodes()) {
    by_name.emplace(costs.platform().nodes[node].name, node);
    if (saved.nodes.contains(costs.platform().nodes[node].name)) own.push_back(node);
  }
  PartialPlan partial(costs);
  std::size_t without_node = 0;
  for (const TaskId task : costs.tasks()) {
    const Task& named = costs.workflow().tasks[task];
    if (const auto place = saved.tasks.find(named.name); place != saved.tasks.end()) {
      partial.ranks[task] = -place->second.start;
      const auto node = by_name.find(place->second.node);
      if (node != by_name.end() && costs.can_run(task, node->second)) partial.nodes[task] = node->second;
    }
    without_node += !partial.nodes[task] && named.role == Role::work ? 1 : 0;
  }

  Plan plan{.algorithm = std::string(kSavedPlan),
            .schedule = complete_plan(partial, costs, own),
            .caveats = costs.caveats()};
  plan.makespan = makespan_of(plan.schedule);
  if (without_node > 0)
    plan.caveats.push_back("the saved plan has no fit node here for " + counted(without_node, "task"));
  return plan;
}

}  // namespace weft
