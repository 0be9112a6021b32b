#include "weft/search/following.hpp"

#include "weft/schedulers/frontier.hpp"
#include "weft/schedulers/placement.hpp"

namespace weft {

Plan follow(const SavedPlan& saved, const Costs& costs) {
  std::unordered_map<std::string_view, NodeId> by_name;
  for (const NodeId node : costs.nodes()) by_name.emplace(costs.platform().nodes[node].name, node);
  PerTask<std::optional<NodeId>> nodes(costs.task_count());
  PerTask<Seconds> ranks(costs.graph().vertex_count());
  std::size_t strays = 0;
  for (const TaskId task : costs.tasks()) {
    const Task& named = costs.workflow().tasks[task];
    if (const auto place = saved.tasks.find(named.name); place != saved.tasks.end()) {
      ranks[task] = -place->second.start;
      const auto node = by_name.find(place->second.node);
      if (node != by_name.end() && costs.can_run(task, node->second)) nodes[task] = node->second;
    }
    strays += !nodes[task] && named.role == Role::work ? 1 : 0;
  }

  Placement placement(costs);
  placement.open_all_nodes();
  for (const TaskId task : in_rank_order(costs.graph(), ranks)) {
    const auto node = costs.graph().is_join(task) ? std::nullopt : nodes[task];
    node ? placement.place(task, *node) : placement.place_where_least({&task, 1});
  }
  Plan plan{.algorithm = "saved plan", .schedule = std::move(placement).take(), .caveats = costs.caveats()};
  plan.makespan = makespan_of(plan.schedule);
  if (strays > 0)
    plan.caveats.push_back("the saved plan has no fit node here for " + counted(strays, "task"));
  return plan;
}

}  // namespace weft
