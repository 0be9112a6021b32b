#include <algorithm>
#include <ranges>

#include "planner/engine/engine.hpp"

namespace weft {
namespace {

/// Bounds the work of one decision. Those further on have their turn once these have started.
constexpr int kMostGangsWeighed = 64;

}  // namespace

bool Engine::choose_extra_nodes(TaskId task) {
  const std::span<const NodeId> planned = queues_.partners_of(task);
  std::vector<std::tuple<NodePenalty, bool, Seconds, NodeId>> choices;
  for (const NodeId node : nodes_.ids()) {
    if (node == queues_.node_of(task) || !costs_->can_run(task, node) ||
        health_.state(node) == NodeState::lost)
      continue;
    choices.emplace_back(penalty_of(task, node), std::ranges::count(planned, node) == 0,
                         estimator_.run_time(task, node), node);
  }
  std::ranges::sort(choices);
  const bool are_enough = std::ssize(choices) >= costs_->partner_count(task);
  choices.resize(are_enough ? costs_->partner_count(task) : 0);
  for (const NodeId partner : planned) mark_dirty(partner);
  const auto chosen = std::views::elements<3>(choices);
  queues_.set_partners(task, {chosen.begin(), chosen.end()});
  return are_enough;
}

bool Engine::are_partners_free(TaskId task, Seconds now) {
  const std::span<const NodeId> partners = queues_.partners_of(task);
  return std::ssize(partners) == costs_->partner_count(task) &&
         std::ranges::all_of(partners, [&](NodeId node) {
           const std::set<Rank>& ready = queues_.ready_on(node);
           return nodes_[node].free.covers(retries_.demand(task, node)) &&
                  (ready.empty() || *ready.begin() > queues_.rank_of(task)) &&
                  !is_reserved_against(task, node, now);
         });
}

/// A task only ever waits for one whose turn comes first, so no two wait for each other.
bool Engine::is_kept_for_gang(TaskId task, NodeId node, Seconds now) const {
  for (const Rank rank : queues_.partnered_on(node) | std::views::take(kMostGangsWeighed)) {
    if (rank >= queues_.rank_of(task)) return false;
    const TaskId gang = queues_.order()[rank];
    const bool is_on_plan = options_.policy == Policy::adaptive && !replan_trigger_.is_off_plan() &&
                            now <= queues_.slot(gang).start + replan_trigger_.slack(now);
    const bool is_expected = queues_.stage(gang) != Stage::unplaced && !deferred_ &&
                             (options_.policy == Policy::fixed || is_on_plan);
    Resources both = retries_.demand(task, node);
    both += retries_.demand(gang, node);
    if ((queues_.stage(gang) == Stage::ready || is_expected) && !nodes_[node].free.covers(both)) return true;
  }
  return false;
}

void Engine::stir_gangs_on(NodeId node) {
  for (const Rank rank : queues_.partnered_on(node) | std::views::take(kMostGangsWeighed)) {
    const NodeId first = queues_.node_of(queues_.order()[rank]);
    if (!std::exchange(nodes_[first].is_dirty, true)) dirty_.push_back(first);
  }
}

void Engine::stop_gangs_on(NodeId node) {
  for (const NodeId first : nodes_.ids()) {
    for (const TaskId task : nodes_[first].running) {
      if (std::ranges::count(queues_.partners_of(task), node) > 0)
        commands_.emplace_back(StopAttempt{{task, tasks_[task].attempts}, first});
    }
  }
}

}  // namespace weft
