#include "weft/report/plan_text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "weft/report/table.hpp"

namespace weft::report {

std::string plan_text(const Costs& costs, const Plan& plan, std::string_view platform_name) {
  std::vector<TaskId> by_start = costs.graph().order();
  std::ranges::stable_sort(by_start, {}, [&](TaskId task) { return plan.schedule[task].start; });
  std::vector<Row> rows{{"TASK", "NODE", "START", "END"}};
  std::set<NodeId> used;
  for (const TaskId task : by_start) {
    const Slot& slot = plan.schedule[task];
    used.insert(slot.node);
    rows.push_back({costs.workflow().tasks[task].name, costs.platform().nodes[slot.node].name,
                    to_text(slot.start), to_text(slot.end)});
  }
  return fmt::format("{}\n{}: {} on {} of {} ({})\npredicted makespan {} by {}; lower bound {}\n",
                     table(rows), costs.workflow().name, counted(costs.task_count(), "task"), used.size(),
                     counted(costs.node_count(), "node"), platform_name, to_text(plan.makespan),
                     plan.algorithm, to_text(plan.lower_bound));
}

}  // namespace weft::report
