#include "planner/search/following.hpp"

#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/placement/placement.hpp"

namespace weft {

Schedule fill_in(const Outline& outline, const Costs& costs, std::span<const NodeId> others) {
  Placement placement(costs);
  placement.open_all_nodes();
  for (const TaskId task : in_rank_order(costs.graph(), outline.ranks)) {
    const auto node = costs.graph().is_join(task) ? std::nullopt : outline.nodes[task];
    node ? placement.place(task, *node) : placement.place_among(task, others);
  }
  return std::move(placement).take();
}

Plan follow(const SavedPlan& saved, const Costs& costs) {
  std::unordered_map<std::string_view, NodeId> by_name;
  std::vector<NodeId> own;
  for (const NodeId node : costs.nodes()) {
    by_name.emplace(costs.platform().nodes[node].name, node);
    if (saved.nodes.contains(costs.platform().nodes[node].name)) own.push_back(node);
  }
  Outline outline(costs);
  std::size_t strays = 0;
  for (const TaskId task : costs.tasks()) {
    const Task& named = costs.workflow().tasks[task];
    if (const auto place = saved.tasks.find(named.name); place != saved.tasks.end()) {
      outline.ranks[task] = -place->second.start;
      const auto node = by_name.find(place->second.node);
      if (node != by_name.end() && costs.can_run(task, node->second)) outline.nodes[task] = node->second;
    }
    strays += !outline.nodes[task] && named.role == Role::work ? 1 : 0;
  }

  Plan plan{.algorithm = std::string(kSavedPlan),
            .schedule = fill_in(outline, costs, own),
            .caveats = costs.caveats()};
  plan.makespan = makespan_of(plan.schedule);
  if (strays > 0)
    plan.caveats.push_back("the saved plan has no fit node here for " + counted(strays, "task"));
  return plan;
}

}  // namespace weft
