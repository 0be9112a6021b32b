#include "report/text/plan_text.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "base/hostlist.hpp"
#include "planner/analysis/plan_view.hpp"
#include "report/text/cost_text.hpp"
#include "report/text/prediction_text.hpp"
#include "report/text/table.hpp"

namespace weft::report {

namespace {

std::string critical_path_text(const PlanView& view, Seconds makespan) {
  constexpr std::size_t kShownAtEachEnd = 6;
  std::vector<std::string> names;
  for (const TaskId task : view.critical_path()) names.push_back(printable(view.name_of(task)));
  const Seconds running = view.critical_run_time();
  if (names.size() > (2 * kShownAtEachEnd) + 1) {
    names[kShownAtEachEnd] = fmt::format("({} more)", names.size() - (2 * kShownAtEachEnd));
    names.erase(names.begin() + kShownAtEachEnd + 1, names.end() - kShownAtEachEnd);
  }
  return fmt::format("critical path: {} ({} running, {} waiting for data or room)\n",
                     fmt::join(names, " -> "), to_text(running), to_text(makespan - running));
}

}  // namespace

std::string plan_text(const Costs& costs, const Plan& plan, std::string_view platform_name) {
  const PlanView view(costs, plan);
  const std::vector<TaskId> by_start = view.tasks_by_start();
  std::vector<Row> rows{{"TASK", "NODE", "START", "END"}};
  std::set<NodeId> used;
  for (const TaskId task : by_start) {
    const Slot& slot = plan.schedule[task];
    std::vector<std::string> names;
    for (const NodeId node : plan.schedule.nodes_of(task))
      names.push_back(costs.platform().nodes[*used.insert(node).first].name);
    rows.push_back({view.name_of(task), names.size() == 1 ? names.front() : compress_hostlist(names),
                    to_text(slot.start), to_text(slot.end)});
  }
  return fmt::format(
      "{}\n{}: {} on {} of {} ({})\npredicted makespan {} by {}; lower bound {}\n{}{}{}", table(rows),
      costs.workflow().name, counted(by_start.size(), "task"), used.size(),
      counted(costs.node_count(), costs.platform().has_clouds() ? "machine type" : "node"), platform_name,
      to_text(plan.makespan), plan.algorithm, to_text(plan.lower_bound),
      plan.range ? range_text(plan.range, plan.basis) + "\n" : "",
      plan.plan_cost ? price_text(plan.plan_cost->score) + ", on " + machines_text(costs, plan) + "\n" : "",
      critical_path_text(view, plan.makespan));
}

std::string simulation_text(const Costs& costs, const Plan& plan, const Simulation& run) {
  std::map<TaskState, std::size_t> counts;
  std::size_t retries = 0;
  for (const TaskId task : PlanView(costs, plan).tasks()) {
    ++counts[run.tasks[task].state];
    retries += std::max(run.tasks[task].attempts - run.tasks[task].iteration, 0);
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [state, count] : counts) parts.push_back(fmt::format("{} {}", count, to_text(state)));
  std::vector<Row> rows{
      {"tasks", fmt::format("{}", fmt::join(parts, ", "))},
      {"predicted", fmt::format("{} ({})", to_text(plan.makespan), plan.algorithm)},
      {"simulated", run.succeeded ? time_with_error(run.makespan, plan.makespan) : to_text(run.makespan)}};
  const auto failed = std::ranges::find(run.tasks, TaskState::failed, &Simulation::OfTask::state);
  if (failed != run.tasks.end()) {
    const std::string& name = costs.workflow().tasks[static_cast<TaskId>(failed - run.tasks.begin())].name;
    rows.push_back({"failed", fmt::format("{}{}, with no retries left", name,
                                          counts[TaskState::failed] > 1 ? " and others" : "")});
  }
  if (retries > 0) rows.push_back({"retries", std::to_string(retries)});
  if (run.transfer_count > 0)
    rows.push_back({"moved", to_text(run.transferred) + " in " + counted(run.transfer_count, "transfer")});
  return fmt::format("{}{}: {} in simulation on {}\n{}", replan_table(run.replans, false),
                     costs.workflow().name, run.succeeded ? "succeeded" : "failed",
                     counted(costs.node_count(), "node"), table(rows, "  "));
}

}  // namespace weft::report
