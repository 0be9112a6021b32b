#include "planner/comparison/measures.hpp"

#include <cmath>

#include "planner/schedulers/lower_bound.hpp"

namespace weft {
namespace {

/// The time to run all tasks in sequence on the best node. If no node can hold them all, each runs on its own
/// best node.
Seconds serial_time(const Costs& costs) {
  Seconds best = kNever;
  for (const NodeId node : costs.kinds().examples()) {
    Seconds total{0};
    for (const TaskId task : costs.tasks()) total += costs.run_time(task, node);
    best = std::min(best, total);
  }
  if (best != kNever) return best;
  Seconds total{0};
  for (const TaskId task : costs.tasks()) total += costs.least_run_time(task);
  return total;
}

/// The coefficient of variation of the nodes' busy times.
std::optional<double> load_spread(const Schedule& schedule, const Costs& costs) {
  PerNode<double> loads(costs.node_count());
  for (const TaskId task : costs.tasks()) {
    const Slot& slot = schedule[task];
    loads[slot.node] += (slot.end - slot.start).count() * costs.needs(task).cores /
                        costs.platform().nodes[slot.node].capacity.cores;
  }
  const auto count = static_cast<double>(loads.size());
  double mean = 0;
  for (const double load : loads) mean += load / count;
  double variance = 0;
  for (const double load : loads) variance += (load - mean) * (load - mean) / count;
  return ratio(std::sqrt(variance), mean);
}

double capacity_of(const Platform& platform) {
  double total = 0;
  for (const Node& node : platform.nodes) total += node.speed * node.capacity.cores;
  return total;
}

}  // namespace

void measure_schedule(const Schedule& schedule, const Costs& costs, Comparison::Result& result) {
  double cores = 0;
  for (const Node& node : costs.platform().nodes) cores += node.capacity.cores;
  const double makespan = result.makespan.count();
  const double serial = serial_time(costs).count();
  result.length_ratio = ratio(makespan, path_bound(costs).count());
  result.speedup = ratio(serial, makespan);
  result.efficiency = ratio(serial, makespan * cores);
  result.load_spread = load_spread(schedule, costs);
}

std::optional<double> adaptability(const Platform& one, Seconds on_one, const Platform& other,
                                   Seconds on_other) {
  // If the capacities are nearly equal, the quotient would only magnify other differences.
  constexpr double kLeastChange = 0.01;
  const double growth = std::log(capacity_of(other) / capacity_of(one));
  if (std::abs(growth) < kLeastChange || std::min(on_one, on_other) == Seconds{0}) return std::nullopt;
  return std::log(on_one / on_other) / growth;
}

}  // namespace weft
