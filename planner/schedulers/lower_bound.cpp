#include "planner/schedulers/lower_bound.hpp"

#include <algorithm>
#include <numeric>

#include "planner/schedulers/ranks.hpp"

namespace weft {
namespace {

/// Weighted sums of cores, memory and GPUs.
struct Amounts {
  double cores = 0;
  double memory = 0;
  double gpus = 0;

  void add(const Resources& resources, double factor) {
    cores += resources.cores * factor;
    memory += static_cast<double>(resources.memory.count) * factor;
    gpus += resources.gpus * factor;
  }
};

}  // namespace

Seconds path_bound(const Costs& costs) {
  const PerTask<Seconds> lengths = longest_paths(
      costs.graph(), [&](TaskId task) { return costs.least_run_time(task); },
      [](const Edge&) { return Seconds{0}; });
  return std::accumulate(lengths.begin(), lengths.end(), Seconds{0}, later);
}

Seconds work_bound(const Costs& costs) {
  Amounts supply;
  for (const Node& node : costs.platform().nodes) supply.add(node.capacity, node.speed);
  Amounts demand;
  for (const TaskId task : costs.tasks()) demand.add(costs.needs(task), costs.least_work(task).count());
  const auto time_for = [&](double Amounts::* resource) {
    return Seconds(demand.*resource > 0 ? demand.*resource / supply.*resource : 0);
  };
  return std::max({time_for(&Amounts::cores), time_for(&Amounts::memory), time_for(&Amounts::gpus)});
}

}  // namespace weft
