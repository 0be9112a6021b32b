#include "report/text/cost_text.hpp"

#include <fmt/format.h>

#include "base/hostlist.hpp"

namespace weft::report {

std::string machines_text(const Costs& costs, const Plan& plan) {
  PerNode<std::size_t> counts(costs.node_count());
  for (const TaskId task : costs.tasks()) {
    for (const NodeId node : plan.schedule.nodes_of(task)) ++counts[node];
  }
  std::vector<std::string> own;
  std::map<std::string, std::size_t> by_cloud;
  for (const NodeId id : costs.nodes()) {
    const Node& node = costs.platform().nodes[id];
    if (counts[id] == 0) continue;
    node.is_rented() ? void(by_cloud[node.cloud] += counts[id]) : own.push_back(node.name);
  }
  std::vector<std::string> parts;
  if (!own.empty()) parts.push_back(compress_hostlist(own));
  for (const auto& [cloud, count] : by_cloud)
    parts.push_back(fmt::format("{} in {}", counted(count, "machine"), cloud));
  return printable(fmt::format("{}", fmt::join(parts, ", ")));
}

std::string price_text(const Score& score) {
  return "cost " + cost_text(score.cost) +
         (score.risk > 0 ? ", reliability " + reliability_text(score.reliability()) : "");
}

std::string refusal_text(const Objectives& objectives, const Score& nearest, std::string_view machines,
                         bool is_saved) {
  std::vector<std::string> wants;
  if (objectives.deadline) wants.push_back("ends within " + to_text(*objectives.deadline));
  if (objectives.max_cost) wants.push_back(fmt::format("costs {:g} at most", *objectives.max_cost));
  if (objectives.min_reliability)
    wants.push_back(fmt::format("has a reliability of {}", *objectives.min_reliability));
  return fmt::format("{} that {}; {} has makespan {}, {}, on {}",
                     is_saved ? "the saved plan is not one" : "no plan was found", fmt::join(wants, " and "),
                     is_saved ? "it" : "the nearest", to_text(nearest.makespan), price_text(nearest),
                     machines);
}

std::string tight_deadline_text(const Objectives& objectives, Seconds wait,
                                const std::optional<MakespanRange>& range) {
  if (!objectives.deadline || !range || wait + range->high <= *objectives.deadline) return {};
  return "the deadline is within the likely range, so it may be missed; give an earlier one to be safe";
}

std::vector<Row> objective_rows(const RunStatus& status) {
  const Objectives& objectives = status.ledger.objectives;
  const bool is_over = status.state == RunState::succeeded;
  std::vector<Row> rows;
  if (const auto deadline = objectives.deadline) {
    const Seconds spare = *deadline - status.time_taken();
    const std::string if_not_late = is_over ? ", met with " + to_text(spare) + " to spare" : "";
    rows.push_back({"deadline", to_text(*deadline) +
                                    (spare.count() < 0 ? ", missed by " + to_text(-spare) : if_not_late)});
  }
  if (const auto most = objectives.max_cost) {
    const std::string if_within = is_over ? ", kept" : "";
    const double excess = status.cost() - *most;
    rows.push_back({"max cost", fmt::format("{:g}{}", *most,
                                            excess > 0 ? ", exceeded by " + cost_text(excess) : if_within)});
  }
  if (const auto predicted = status.ledger.predicted; predicted && predicted->risk > 0)
    rows.push_back({"reliability", reliability_text(predicted->reliability()) + " as planned" +
                                       (objectives.min_reliability
                                            ? fmt::format(", for a floor of {}", *objectives.min_reliability)
                                            : "")});
  return rows;
}

std::vector<Row> cost_rows(const RunStatus& status) {
  std::vector<Row> rows = objective_rows(status);
  const std::optional<Score> predicted = status.ledger.predicted;
  if (!predicted || (predicted->cost == 0 && status.cost() == 0)) return rows;
  rows.insert(rows.begin(),
              {"cost", fmt::format("{}{}, predicted {} ({})", cost_text(status.cost()),
                                   has_ended(status.state) ? "" : " so far", cost_text(predicted->cost),
                                   status.ledger.platform_file.empty()
                                       ? "in billing hours, which are core-hours unless the site weighs them"
                                       : "in the unit of the platform's prices")});
  return rows;
}

}  // namespace weft::report
