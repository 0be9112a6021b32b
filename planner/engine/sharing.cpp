#include <algorithm>
#include <ranges>

#include "planner/engine/engine.hpp"

namespace weft {
namespace {

// These bound the work of one decision, however large the run. A replan finds what they miss.
constexpr int kMostIdleNodesTried = 4;
constexpr std::size_t kMostBusyNodesSearched = 16;
constexpr int kMostTasksWeighed = 8;
constexpr std::size_t kMostInputsWeighed = 256;

}  // namespace

void Engine::note_idleness(NodeId node, Seconds now) {
  NodeProgress& progress = nodes_[node];
  const int promised = queues_.promised_on(node).cores;
  if (promised > 0) {
    backlogged_.insert(node);
  } else {
    backlogged_.erase(node);
  }

  // Under fifo, only an idle node is given the tasks that no other can hold.
  const bool takes_work = health_.state(node) == NodeState::up ||
                          (options_.policy == Policy::fifo && health_.state(node) == NodeState::quarantined);
  const bool is_idle = takes_work && progress.free.cores > promised && queues_.ready_on(node).empty();
  if (is_idle == progress.idle_rank.has_value()) return;
  if (progress.idle_rank) {
    idle_.erase({*progress.idle_rank, node});
    progress.idle_rank.reset();
    return;
  }
  const double speed = costs_->platform().nodes[node].speed / estimator_.node_slowdowns()[node];
  progress.idle_rank = options_.policy == Policy::fifo ? now.count() : -speed;
  idle_.emplace(*progress.idle_rank, node);
}

void Engine::move(TaskId task, const Slot& slot) {
  mark_dirty(queues_.node_of(task));
  queues_.set_stage(task, Stage::unplaced);
  queues_.set_slot(task, slot);
  stager_.place(task);
  queue(task);
}

void Engine::hand_out_fifo(Seconds now) {
  for (; !unplaced_.empty(); unplaced_.pop_front()) {
    const TaskId task = unplaced_.front();
    const auto idlest = std::ranges::find_if(idle_, [&](const std::pair<double, NodeId>& idle) {
      Resources room = nodes_[idle.second].free;
      room -= queues_.promised_on(idle.second);
      return may_move(task, idle.second) && room.covers(retries_.demand(task, idle.second));
    });
    if (idlest == idle_.end()) return;
    const NodeId node = idlest->second;
    move(task, {node, now, now + estimator_.run_time(task, node)});
    dispatch_stirred(now);
  }
}

/// How much longer the task's outputs would take up links, were they written on `node`.
Seconds Engine::added_sending(TaskId task, NodeId node) const {
  const std::span<const Arc> children = costs_->graph().children(task);
  Seconds added{0};
  if (costs_->model() == CostModel::classic || children.size() > kMostInputsWeighed) return added;
  for (const Arc arc : children) {
    if (costs_->graph().is_join(arc.child)) break;
    const Edge& edge = costs_->graph().edge(arc);
    const NodeId reader = queues_.node_of(arc.child);
    added += costs_->transfer_time(edge, node, reader) -
             costs_->transfer_time(edge, queues_.node_of(task), reader);
  }
  return later(added, Seconds{0});
}

/// `wait` is how long the task would wait for room where it is.
std::optional<Slot> Engine::better_slot(TaskId task, Seconds wait, NodeId idle, Seconds now) {
  constexpr double kClearlySooner = 0.95;
  if (costs_->partner_count(task) > 0 || !ends_in_time(task, idle, now)) return std::nullopt;
  Resources room = nodes_[idle].free;
  room -= queues_.promised_on(idle);
  if (!(may_move(task, idle) || is_worth_going_back(task, idle, wait)) ||
      !room.covers(retries_.demand(task, idle)))
    return std::nullopt;
  const auto time_to_stage = [&](NodeId node) {
    return stager_.time_to_stage(task, node, estimator_.link_slowdowns(), now, kMostInputsWeighed);
  };
  const NodeId busy = queues_.node_of(task);
  if (queues_.stage(task) == Stage::fetching) wait = later(wait, time_to_stage(busy));
  const double weight = 1 + estimator_.caution();
  const Seconds worth_it = (wait + (estimator_.run_time(task, busy) * weight)) * kClearlySooner;
  const Seconds length = estimator_.run_time(task, idle);
  if (length * weight >= worth_it) return std::nullopt;
  const Seconds start = time_to_stage(idle);
  if (start + (length * weight) + added_sending(task, idle) >= worth_it ||
      is_reserved_against(task, idle, now))
    return std::nullopt;
  return Slot{idle, now + start, now + start + length};
}

/// The most urgent of the busy node's tasks that would end sooner on the idle one.
std::optional<Engine::StealCandidate> Engine::first_steal_from(NodeId busy, NodeId idle, Seconds now) {
  const NodeProgress& progress = nodes_[busy];
  const double cores = costs_->platform().nodes[busy].capacity.cores;
  Seconds first_free = kNever;
  for (const TaskId task :
       std::span(progress.running).first(std::min<std::size_t>(progress.running.size(), kMostTasksWeighed)))
    first_free = sooner(first_free, estimator_.time_left(task, busy, now - tasks_[task].started));

  Resources room = progress.free;
  Seconds ahead{0};
  int weighed = 0;
  for (const std::set<Rank>* ranks : {&queues_.ready_on(busy), &queues_.fetching_on(busy)}) {
    for (auto rank = ranks->begin(); rank != ranks->end() && weighed < kMostTasksWeighed; ++rank, ++weighed) {
      const TaskId task = queues_.order()[*rank];
      const bool fits = room.covers(costs_->needs(task));
      if (const auto slot = better_slot(task, fits ? Seconds{0} : first_free + ahead, idle, now))
        return StealCandidate{task, *slot};
      if (fits) {
        room -= costs_->needs(task);
        first_free = sooner(first_free, estimator_.run_time(task, busy));
      } else {
        ahead += estimator_.run_time(task, busy) * costs_->needs(task).cores / cores;
      }
    }
  }
  // The last of a long queue gains even from a slow node.
  const std::set<Rank>& ready = queues_.ready_on(busy);
  if (std::ssize(ready) <= kMostTasksWeighed) return std::nullopt;
  const TaskId last = queues_.order()[*ready.rbegin()];
  const auto slot = better_slot(last, first_free + (ahead * std::ssize(ready) / weighed), idle, now);
  return slot ? std::optional(StealCandidate{last, *slot}) : std::nullopt;
}

std::optional<Engine::StealCandidate> Engine::best_steal_for(NodeId idle, Seconds now) {
  std::optional<StealCandidate> best;
  auto busy = backlogged_.upper_bound(last_searched_);
  for (std::size_t left = std::min(backlogged_.size(), kMostBusyNodesSearched); left > 0; --left, ++busy) {
    if (busy == backlogged_.end()) busy = backlogged_.begin();
    last_searched_ = *busy;
    const auto candidate = *busy == idle ? std::nullopt : first_steal_from(*busy, idle, now);
    if (candidate && (!best || queues_.rank_of(candidate->task) < queues_.rank_of(best->task)))
      best = candidate;
  }
  return best;
}

void Engine::spare_slowed_nodes(Seconds now) {
  std::vector<NodeId> slowed;
  std::ranges::copy_if(dirty_, std::back_inserter(slowed),
                       [&](NodeId node) { return estimator_.node_slowdowns()[node] > 1; });
  for (const NodeId node : slowed) {
    if (queues_.ready_on(node).empty()) continue;
    const TaskId task = queues_.order()[*queues_.ready_on(node).begin()];
    for (const auto& [rank, idle] : idle_ | std::views::take(kMostIdleNodesTried)) {
      const auto slot = better_slot(task, Seconds{0}, idle, now);
      if (!slot) continue;
      replan_trigger_.on_task_moved();
      move(task, *slot);
      break;
    }
  }
}

void Engine::share_work(Seconds now) {
  int in_vain = 0;
  for (auto idle = idle_.begin();
       idle != idle_.end() && !backlogged_.empty() && in_vain < kMostIdleNodesTried;) {
    const std::pair<double, NodeId> tried = *idle;
    const auto candidate = best_steal_for(tried.second, now);
    if (candidate) {
      replan_trigger_.on_task_moved();
      move(candidate->task, candidate->slot);
      dispatch_stirred(now);
    }
    in_vain += candidate ? 0 : 1;
    idle = candidate ? idle_.lower_bound(tried) : std::next(idle);
  }
}

}  // namespace weft
