#include "planner/engine/policies/adaptive_policy.hpp"

#include <algorithm>
#include <ranges>

namespace weft::engine {

namespace {

// These bound the work of one decision, however large the run is. A replan finds what they miss.
constexpr int kMostIdleNodesTried = 4;
constexpr std::size_t kMostBusyNodesSearched = 16;
constexpr int kMostTasksWeighed = 8;
constexpr std::size_t kMostInputsWeighed = 256;

}  // namespace

void AdaptivePolicy::dispatch(Dispatcher& dispatcher, Seconds now) {
  relieve_slow_nodes(now);
  dispatcher.serve_dirty_nodes(now);
  if (state().replan_trigger.is_off_plan()) steal_work(dispatcher, now);
}

void AdaptivePolicy::on_node_served(NodeId node, Seconds /*now*/) {
  const double speed = state().node(node).speed / state().estimator.node_slowdowns()[node];
  loads_.update(state(), node, state().health.state(node) == NodeState::up, -speed);
}

bool AdaptivePolicy::waits_for(TaskId awaited, TaskId task, NodeId node, Seconds now) const {
  // Off plan, the wait may be at most this share of the run time of the task that would be in the way.
  constexpr double kWorthWaiting = 0.15;
  const Seconds due = state().queues.slot(awaited).start;
  if (now > due + state().replan_trigger.slack(now) || state().estimator.is_unknown(awaited)) return false;
  if (!state().replan_trigger.is_off_plan()) return true;
  Resources both = state().costs->needs(task);
  both += state().costs->needs(awaited);
  return !state().nodes.free_on(node).covers(both) &&
         std::chrono::abs(due - now) < state().estimator.run_time(task, node) * kWorthWaiting;
}

bool AdaptivePolicy::expects_gang(TaskId gang, Seconds now) const {
  const ReplanTrigger& trigger = state().replan_trigger;
  return !trigger.is_off_plan() && now <= state().queues.slot(gang).start + trigger.slack(now);
}

void AdaptivePolicy::steal(const StealCandidate& candidate) {
  state().replan_trigger.on_task_moved();
  ready_->move(candidate.task, candidate.slot);
}

void AdaptivePolicy::relieve_slow_nodes(Seconds now) {
  const RunQueues& queues = state().queues;
  std::vector<NodeId> slow;
  std::ranges::copy_if(state().nodes.dirty_nodes(), std::back_inserter(slow),
                       [&](NodeId node) { return state().estimator.node_slowdowns()[node] > 1; });
  for (const NodeId node : slow) {
    if (queues.ready_on(node).empty()) continue;
    const TaskId task = queues.order()[*queues.ready_on(node).begin()];
    for (const auto& [key, idle] : loads_.idle() | std::views::take(kMostIdleNodesTried)) {
      const auto slot = better_slot(task, Seconds{0}, idle, now);
      if (!slot) continue;
      steal({task, *slot});
      break;
    }
  }
}

void AdaptivePolicy::steal_work(Dispatcher& dispatcher, Seconds now) {
  const NodeLoads::IdleNodes& entries = loads_.idle();
  int misses = 0;
  for (auto idle = entries.begin(); idle != entries.end() && has_backlog() && misses < kMostIdleNodesTried;) {
    const std::pair<double, NodeId> tried = *idle;
    if (const auto candidate = best_steal_for(tried.second, now)) {
      steal(*candidate);
      dispatcher.serve_dirty_nodes(now);
      // That has changed the list, and this node may still have a core to spare.
      idle = entries.lower_bound(tried);
    } else {
      ++misses;
      ++idle;
    }
  }
}

std::optional<AdaptivePolicy::StealCandidate> AdaptivePolicy::best_steal_for(NodeId idle, Seconds now) {
  const RunQueues& queues = state().queues;
  std::optional<StealCandidate> best;
  auto busy = loads_.backlogged().upper_bound(last_searched_);
  for (std::size_t left = std::min(loads_.backlogged().size(), kMostBusyNodesSearched); left > 0;
       --left, ++busy) {
    if (busy == loads_.backlogged().end()) busy = loads_.backlogged().begin();
    last_searched_ = *busy;
    const auto candidate = *busy == idle ? std::nullopt : first_steal_from(*busy, idle, now);
    if (candidate && (!best || queues.rank_of(candidate->task) < queues.rank_of(best->task)))
      best = candidate;
  }
  return best;
}

std::optional<AdaptivePolicy::StealCandidate> AdaptivePolicy::first_steal_from(NodeId busy, NodeId idle,
                                                                               Seconds now) {
  const RunQueues& queues = state().queues;
  const RuntimeEstimator& estimator = state().estimator;
  Seconds first_free = kNever;
  for (const TaskId task : state().nodes.running_on(busy) | std::views::take(kMostTasksWeighed))
    first_free = sooner(first_free, estimator.time_left(task, busy, now - state().tasks[task].started));

  const Seconds until_up = state().jobs.time_until_up(busy, now);
  const double cores = state().nodes.capacity_of(busy).cores;
  Resources room = state().nodes.free_on(busy);
  Seconds work_ahead{0};
  int weighed = 0;
  for (const std::set<Rank>* ranks : {&queues.ready_on(busy), &queues.fetching_on(busy)}) {
    for (auto rank = ranks->begin(); rank != ranks->end() && weighed < kMostTasksWeighed; ++rank, ++weighed) {
      const TaskId task = queues.order()[*rank];
      const Resources& needs = state().costs->needs(task);
      const bool fits = room.covers(needs);
      if (const auto slot =
              better_slot(task, until_up + (fits ? Seconds{0} : first_free + work_ahead), idle, now))
        return StealCandidate{task, *slot};
      if (fits) {
        room -= needs;
        first_free = sooner(first_free, estimator.run_time(task, busy));
      } else {
        work_ahead += estimator.run_time(task, busy) * needs.cores / cores;
      }
    }
  }
  // The last task of a long queue gains even from a slow node.
  const std::set<Rank>& ready = queues.ready_on(busy);
  if (std::ssize(ready) <= kMostTasksWeighed) return std::nullopt;
  const TaskId last = queues.order()[*ready.rbegin()];
  const auto slot =
      better_slot(last, until_up + first_free + (work_ahead * std::ssize(ready) / weighed), idle, now);
  return slot ? std::optional(StealCandidate{last, *slot}) : std::nullopt;
}

std::optional<Slot> AdaptivePolicy::better_slot(TaskId task, Seconds wait, NodeId idle, Seconds now) {
  constexpr double kClearlySooner = 0.95;
  const RuntimeEstimator& estimator = state().estimator;
  if (state().costs->partner_count(task) > 0 || !placer_->ends_in_time(task, idle, now) ||
      !placer_->fits_job(task, idle, now))
    return std::nullopt;
  const bool is_allowed = placer_->may_move(task, idle) || placer_->is_worth_going_back(task, idle, wait);
  if (!is_allowed || !spare_room_on(state(), idle).covers(state().retries.demand(task, idle)))
    return std::nullopt;

  const auto time_to_stage = [&](NodeId node) {
    return state().stager.time_to_stage(task, node, estimator.link_slowdowns(), now, kMostInputsWeighed);
  };
  const NodeId busy = state().queues.node_of(task);
  if (state().queues.stage(task) == Stage::fetching) wait = later(wait, time_to_stage(busy));
  const double weight = 1 + estimator.caution();
  const Seconds to_beat = (wait + (estimator.run_time(task, busy) * weight)) * kClearlySooner;
  const Seconds length = estimator.run_time(task, idle);
  if (length * weight >= to_beat) return std::nullopt;
  const Seconds start = time_to_stage(idle);
  if (start + (length * weight) + added_sending(task, idle) >= to_beat ||
      is_reserved_against(task, idle, now))
    return std::nullopt;
  return Slot{idle, now + start, now + start + length};
}

Seconds AdaptivePolicy::added_sending(TaskId task, NodeId node) const {
  const Costs& costs = *state().costs;
  const std::span<const Arc> children = costs.graph().children(task);
  Seconds added{0};
  if (costs.model() == CostModel::classic || children.size() > kMostInputsWeighed) return added;
  for (const Arc arc : children) {
    if (costs.graph().is_join(arc.child)) break;
    const Edge& edge = costs.graph().edge(arc);
    const NodeId reader = state().queues.node_of(arc.child);
    added += costs.transfer_time(edge, node, reader) -
             costs.transfer_time(edge, state().queues.node_of(task), reader);
  }
  return later(added, Seconds{0});
}

}  // namespace weft::engine
