#include "planner/search/links/task_clusters.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <tuple>
#include <utility>

namespace weft {

TaskClusters::TaskClusters(const Costs& costs) : costs_(&costs), partners_(costs.task_count()) {
  const Graph& graph = costs.graph();
  Level level;
  Seconds total{0};
  for (const TaskId task : costs.tasks()) {
    level.leaders.add(task);
    level.members.add({task});
    total += level.work[level.work.add(costs.mean_run_time(task))];
    // All the tasks after a join read the same files, so none belongs with a writer more than another does.
    for (const Edge& edge : graph.parents(task)) {
      const Seconds time = costs.mean_transfer_time(edge);
      if (graph.is_join(edge.parent) || time == Seconds{0}) continue;
      partners_[task].emplace_back(edge.parent, time);
      partners_[edge.parent].emplace_back(task, time);
    }
  }
  levels_.push_back(level);
  for (std::size_t parts = std::bit_ceil(costs.task_count()) / 2; parts > 1; parts /= 2) {
    if (merge(level, total / static_cast<double>(parts))) levels_.push_back(level);
  }
}

bool TaskClusters::merge(Level& level, Seconds most_work) const {
  std::vector<std::tuple<double, TaskId, TaskId>> ties;
  PerTask<Seconds> traffic(costs_->task_count());
  for (const TaskId leader : costs_->tasks()) {
    std::vector<TaskId> others;
    for (const TaskId member : level.members[leader]) {
      for (const auto& [partner, time] : partners_[member]) {
        const TaskId other = level.leaders[partner];
        if (other <= leader) continue;
        if (traffic[other] == Seconds{0}) others.push_back(other);
        traffic[other] += time;
      }
    }
    for (const TaskId other : others) {
      const Seconds work = later(level.work[leader] + level.work[other], kLaunchCost);
      ties.emplace_back(std::exchange(traffic[other], Seconds{0}) / work, leader, other);
    }
  }
  std::ranges::sort(ties, std::greater());

  bool has_merged = false;
  for (const auto& [rating, one, other] : ties) {
    TaskId kept = level.leaders[one];
    TaskId gone = level.leaders[other];
    if (kept == gone || level.work[kept] + level.work[gone] > most_work) continue;
    if (level.members[kept].size() < level.members[gone].size()) std::swap(kept, gone);
    level.work[kept] += level.work[gone];
    for (const TaskId member : std::exchange(level.members[gone], {})) {
      level.leaders[member] = kept;
      level.members[kept].push_back(member);
    }
    has_merged = true;
  }
  return has_merged;
}

PerTask<NodeId> TaskClusters::spread_over_nodes(std::size_t level_number) const {
  const Level& level = levels_[level_number];
  std::vector<TaskId> leaders;
  for (const TaskId task : costs_->tasks()) {
    if (level.leaders[task] == task) leaders.push_back(task);
  }
  std::ranges::stable_sort(leaders, std::greater(), [&](TaskId leader) { return level.work[leader]; });

  const double mean_speed = costs_->platform().mean_speed();
  PerTask<NodeId> placed(costs_->graph().vertex_count());
  PerTask<bool> is_placed(costs_->task_count());
  PerNode<Seconds> loads(costs_->node_count());
  for (const TaskId leader : leaders) {
    PerNode<Seconds> saved(costs_->node_count());
    for (const TaskId member : level.members[leader]) {
      for (const auto& [partner, time] : partners_[member])
        saved[placed[partner]] += is_placed[partner] ? time : Seconds{0};
    }
    const auto load_with_it = [&](NodeId node) {
      const Node& host = costs_->platform().nodes[node];
      return loads[node] + (level.work[leader] * mean_speed / (host.speed * host.capacity.cores));
    };
    NodeId best{};
    for (const NodeId node : costs_->nodes()) {
      if (load_with_it(node) - saved[node] < load_with_it(best) - saved[best]) best = node;
    }
    loads[best] = load_with_it(best);
    for (const TaskId member : level.members[leader]) {
      placed[member] = best;
      is_placed[member] = true;
    }
  }
  return placed;
}

}  // namespace weft
