#include "weft/report/plan_text.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "weft/report/table.hpp"

namespace weft::report {

namespace {

std::string critical_path_text(const Costs& costs, const Plan& plan) {
  constexpr std::size_t kShownAtEachEnd = 6;
  std::vector<std::string> names;
  Seconds running{0};
  for (const TaskId task : plan.critical_path) {
    names.push_back(printable(costs.workflow().tasks[task].name));
    running += plan.schedule[task].end - plan.schedule[task].start;
  }
  if (names.size() > (2 * kShownAtEachEnd) + 1) {
    names[kShownAtEachEnd] = fmt::format("({} more)", names.size() - (2 * kShownAtEachEnd));
    names.erase(names.begin() + kShownAtEachEnd + 1, names.end() - kShownAtEachEnd);
  }
  return fmt::format("critical path: {} ({} running, {} waiting for data or room)\n",
                     fmt::join(names, " -> "), to_text(running), to_text(plan.makespan - running));
}

}  // namespace

std::string plan_text(const Costs& costs, const Plan& plan, std::string_view platform_name) {
  std::vector<TaskId> by_start = costs.graph().task_order();
  std::ranges::stable_sort(by_start, {}, [&](TaskId task) { return plan.schedule[task].start; });
  std::vector<Row> rows{{"TASK", "NODE", "START", "END"}};
  std::set<NodeId> used;
  for (const TaskId task : by_start) {
    const Slot& slot = plan.schedule[task];
    used.insert(slot.node);
    rows.push_back({costs.workflow().tasks[task].name, costs.platform().nodes[slot.node].name,
                    to_text(slot.start), to_text(slot.end)});
  }
  return fmt::format("{}\n{}: {} on {} of {} ({})\npredicted makespan {} by {}; lower bound {}\n{}",
                     table(rows), costs.workflow().name, counted(costs.task_count(), "task"), used.size(),
                     counted(costs.node_count(), "node"), platform_name, to_text(plan.makespan),
                     plan.algorithm, to_text(plan.lower_bound), critical_path_text(costs, plan));
}

}  // namespace weft::report
