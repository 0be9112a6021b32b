#include "planner/search/links/link_search.hpp"

#include <functional>
#include <future>
#include <map>

#include "base/random.hpp"
#include "planner/schedulers/frontier.hpp"
#include "planner/schedulers/ranks.hpp"
#include "planner/schedulers/schedulers.hpp"
#include "planner/search/links/link_annealer.hpp"

namespace weft {
namespace {

std::vector<Assignment> starts_from(const Schedule& plan, const Costs& costs, const TaskClusters& clusters) {
  std::vector starts{Assignment::of(plan, costs)};
  for (const double slowdown : {2.0, 6.0}) {
    const Costs crowded(costs.workflow(), costs.platform(), costs.model(),
                        {.link_slowdowns = PerNode<double>(costs.node_count(), slowdown)});
    for (const auto schedule : {schedule_heft, schedule_peftc})
      starts.push_back(Assignment::of(schedule(crowded), costs));
  }
  const std::vector<TaskId> by_rank = in_rank_order(costs.graph(), upward_ranks(costs));
  for (std::size_t level = 1; level < clusters.level_count(); ++level) {
    PerTask<NodeId> nodes = clusters.spread_over_nodes(level);
    for (const TaskId task : costs.tasks()) {
      if (!costs.can_run(task, nodes[task])) nodes[task] = plan[task].node;
    }
    starts.push_back({by_rank, std::move(nodes)});
  }
  return starts;
}

}  // namespace

std::vector<Schedule> search_with_links(const Costs& costs, const Schedule& plan, std::uint64_t evaluations,
                                        std::uint64_t seed) {
  constexpr std::size_t kChains = 2;
  const TaskClusters clusters(costs);
  LinkModel model(costs);
  std::map<Seconds, Assignment> by_score;
  for (Assignment& start : starts_from(plan, costs, clusters)) {
    const Seconds score = model.score(start);
    by_score.try_emplace(score, std::move(start));
  }

  Random seeds(seed);
  std::vector<std::future<Assignment>> chains;
  for (auto start = by_score.begin(); start != by_score.end() && chains.size() < kChains; ++start)
    chains.push_back(std::async(anneal_with_links, std::cref(costs), std::cref(clusters), start->second,
                                seeds.bits(), SearchBudget(evaluations / kChains)));
  std::vector<Schedule> schedules;
  for (std::future<Assignment>& chain : chains) {
    model.score(chain.get());
    schedules.push_back(model.times());
    schedules.back().resize(costs.task_count());
  }
  return schedules;
}

}  // namespace weft
