#include "planner/schedulers/catalogue.hpp"

#include <array>

#include "planner/schedulers/schedulers.hpp"

namespace weft {
namespace {

template <bool kWeighted, bool kReorders>
Schedule lookahead(const Costs& costs) {
  return schedule_lookahead(costs, {.weighted = kWeighted, .reorders = kReorders});
}

constexpr auto kSchedulers = std::to_array<Scheduler>({
    {.name = "heft", .schedule = schedule_heft},
    {.name = "peft", .schedule = schedule_peft},
    {.name = "ceft", .schedule = schedule_ceft, .follows_critical_paths = true},
    {.name = "peftc", .schedule = schedule_peftc},
    {.name = "copeft", .schedule = schedule_copeft, .follows_critical_paths = true},
    {.name = "ipeft", .schedule = schedule_ipeft},
    {.name = "cpop", .schedule = schedule_cpop},
    {.name = "fifo", .schedule = schedule_fifo},
    {.name = "lookahead", .schedule = lookahead<false, false>, .child_trials = 1},
    {.name = "lookahead-weighted", .schedule = lookahead<true, false>, .child_trials = 1},
    {.name = "lookahead-reorder", .schedule = lookahead<false, true>, .child_trials = 5},
    {.name = "lookahead-weighted-reorder", .schedule = lookahead<true, true>, .child_trials = 5},
});

}  // namespace

Seconds Scheduler::likely_time(const Costs& costs) const {
  constexpr Seconds kPerTask{500e-9};
  constexpr Seconds kPerStep{10e-9};
  const Graph& graph = costs.graph();
  const auto zones = static_cast<double>(costs.network().zone_count());
  const auto nodes =
      static_cast<double>(std::min(costs.node_count(), costs.task_count() + costs.kinds().size()));
  const auto time_to_place = [&](TaskId task) {
    return kPerTask + (kPerStep * (nodes + (zones * static_cast<double>(graph.children(task).size()))));
  };
  Seconds total{0};
  for (const TaskId task : graph.vertices()) {
    total +=
        time_to_place(task) * (1 + (child_trials * nodes * static_cast<double>(graph.parents(task).size())));
  }
  return total;
}

std::span<const Scheduler> all_schedulers() { return kSchedulers; }

}  // namespace weft
