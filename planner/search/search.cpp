#include "planner/search/search.hpp"

#include <algorithm>
#include <future>

#include <sched.h>

#include "base/random.hpp"
#include "planner/schedulers/tolerance.hpp"

namespace weft {
namespace {

/// On a shared node or in a job, this is fewer than the machine has.
std::size_t usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

template <class BudgetOf>
Schedule best_of_chains(std::size_t count, const SearchStart& start, std::uint64_t seed, BudgetOf budget_of) {
  const Costs& costs = *start.costs;
  std::atomic<bool> is_bound_met = false;
  std::vector<SearchBudget> budgets;
  budgets.reserve(count);
  for (std::size_t chain = 0; chain < count; ++chain) budgets.push_back(budget_of(chain, is_bound_met));
  const std::optional<Lanes> lanes = Lanes::of(costs);
  const auto run_chain = [&](std::uint64_t chain_seed, SearchBudget budget) {
    Schedule found = (lanes ? anneal_in_lanes(start, *lanes, chain_seed, budget)
                            : anneal_with_any_needs(start, chain_seed, budget))
                         .to_schedule(costs);
    if (!clearly_less(start.lower_bound, makespan_of(found))) is_bound_met = true;
    return found;
  };

  Random seeds(seed);
  std::vector<std::future<Schedule>> chains;
  chains.reserve(count);
  // If no thread can be started for a chain, std::async runs it in this thread.
  for (const SearchBudget& budget : budgets) chains.push_back(std::async(run_chain, seeds.bits(), budget));
  Schedule best = *start.schedule;
  for (std::future<Schedule>& chain : chains) {
    if (Schedule found = chain.get(); clearly_less(makespan_of(found), makespan_of(best)))
      best = std::move(found);
  }
  return best;
}

}  // namespace

Schedule anneal_for_time(Seconds time, const SearchStart& start, std::uint64_t seed) {
  // Each chain has tables of its own, by task and kind of node.
  constexpr std::size_t kMostCells = 16'000'000;
  const std::size_t cells = start.costs->task_count() * (start.costs->kinds().size() + 16);
  return best_of_chains(std::clamp<std::size_t>(kMostCells / cells, 1, usable_cores()), start, seed,
                        [&](std::size_t, const std::atomic<bool>& stop_requested) {
                          return SearchBudget(time, stop_requested);
                        });
}

Schedule anneal_for_evaluations(std::uint64_t evaluations, const SearchStart& start, std::uint64_t seed) {
  constexpr std::size_t kChains = 2;
  return best_of_chains(kChains, start, seed, [&](std::size_t chain, const std::atomic<bool>&) {
    return SearchBudget((evaluations + chain) / kChains);
  });
}

}  // namespace weft
