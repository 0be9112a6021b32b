#include "weft/schedulers/planner.hpp"

#include <array>

#include <fmt/core.h>

#include "weft/model/input_error.hpp"
#include "weft/model/suggest.hpp"
#include "weft/schedulers/critical_paths.hpp"
#include "weft/schedulers/lower_bound.hpp"
#include "weft/schedulers/schedulers.hpp"
#include "weft/schedulers/tolerance.hpp"

namespace weft {
namespace {

struct Scheduler {
  std::string_view name;
  Schedule (*schedule)(const Costs&);
  bool follows_critical_paths = false;
};

constexpr auto kSchedulers = std::to_array<Scheduler>({
    {.name = "heft", .schedule = schedule_heft},
    {.name = "peft", .schedule = schedule_peft},
    {.name = "ceft", .schedule = schedule_ceft, .follows_critical_paths = true},
    {.name = "peftc", .schedule = schedule_peftc},
    {.name = "copeft", .schedule = schedule_copeft, .follows_critical_paths = true},
    {.name = "fifo", .schedule = schedule_fifo},
});

Plan plan_with(const Scheduler& scheduler, const Costs& costs) {
  Plan plan{.algorithm = std::string(scheduler.name),
            .schedule = scheduler.schedule(costs),
            .caveats = costs.caveats()};
  plan.makespan = makespan_of(plan.schedule);
  if (scheduler.follows_critical_paths && costs.task_count() > kExactPathsUpTo) {
    plan.caveats.push_back(
        fmt::format("above {} tasks, {} follows ranks computed once, not exact critical paths",
                    kExactPathsUpTo, scheduler.name));
  }
  return plan;
}

}  // namespace

std::vector<std::string_view> algorithm_names() {
  std::vector<std::string_view> names{kAutoAlgorithm};
  for (const Scheduler& scheduler : kSchedulers) names.push_back(scheduler.name);
  return names;
}

void require_known_algorithm(std::string_view algorithm) {
  const std::vector<std::string_view> names = algorithm_names();
  if (std::ranges::count(names, algorithm) == 0) {
    throw InputError(
        fmt::format("unknown algorithm '{}'{}", algorithm, suggestion_or_choices(algorithm, names)));
  }
}

Plan make_plan(const Costs& costs, std::string_view algorithm) {
  require_known_algorithm(algorithm);
  const Seconds bound = makespan_lower_bound(costs);
  Plan best{.makespan = kNever};
  for (const Scheduler& scheduler : kSchedulers) {
    if (algorithm != kAutoAlgorithm && algorithm != scheduler.name) continue;
    Plan plan = plan_with(scheduler, costs);
    if (clearly_less(plan.makespan, best.makespan)) best = std::move(plan);
    if (!clearly_less(bound, best.makespan)) break;
  }
  // Rounding can leave the bound a hair above a plan that meets it.
  best.lower_bound = std::min(bound, best.makespan);
  return best;
}

}  // namespace weft
