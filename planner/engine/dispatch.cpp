#include <algorithm>

#include "weft/engine/engine.hpp"

namespace weft {

/// Whether the node should keep its room for a task whose turn comes first, but which is not ready.
bool Engine::is_reserved_against(TaskId task, NodeId node, Seconds now) {
  // Off plan, a wait must be this short beside the task that would be in the way.
  constexpr double kWorthWaiting = 0.15;
  if (options_.policy == Policy::fifo) return false;
  const auto awaited = agenda_.first_awaited_on(node);
  if (!awaited || agenda_.turn_of(*awaited) > agenda_.turn_of(task)) return false;
  if (options_.policy == Policy::fixed) return true;

  const Seconds due = agenda_.slot(*awaited).start;
  if (now > due + drift_.slack(now) || pace_.is_unknown(*awaited)) return false;
  if (!drift_.has_strayed()) return true;
  Resources both = costs_->needs(task);
  both += costs_->needs(*awaited);
  return !nodes_[node].free.covers(both) &&
         std::chrono::abs(due - now) < pace_.run_time(task, node) * kWorthWaiting;
}

int Engine::lanes_for_holding(TaskId task, NodeId node) const {
  constexpr Seconds kLongestQueue{0.02};
  constexpr int kMostPerLane = 32;
  const NodeProgress& progress = nodes_[node];
  if (!options_.nodes_hold_tasks || !progress.may_hold) return 0;
  const int lanes = count_fitting(costs_->needs(task), costs_->platform().nodes[node].capacity);
  const int depth = static_cast<int>(progress.running.size()) / lanes;
  const auto is_brief_and_alike = [&](TaskId other) {
    return costs_->need_of(other) == costs_->need_of(task) && !setbacks_.has_any(other) &&
           !tasks_[other].stands && pace_.run_time(other, node) * depth <= kLongestQueue;
  };
  if (depth > kMostPerLane || !is_brief_and_alike(task)) return 0;
  // Those that it already holds were checked in their turn.
  const std::size_t unchecked = progress.free.covers({.cores = 0}) ? progress.running.size() : 1;
  return std::ranges::all_of(std::span(progress.running).last(unchecked), is_brief_and_alike) ? lanes : 0;
}

void Engine::dispatch(NodeId node, Seconds now) {
  NodeProgress& progress = nodes_[node];
  while (!agenda_.ready_on(node).empty() && health_.state(node) != NodeState::lost) {
    const TaskId task = agenda_.order()[*agenda_.ready_on(node).begin()];
    const Resources claim = setbacks_.claim(task, node);
    const bool fits = progress.free.covers(claim);
    const int lanes = fits ? 0 : lanes_for_holding(task, node);
    // Letting smaller tasks pass could starve a wide one.
    if ((!fits && lanes == 0) || is_reserved_against(task, node, now)) return;
    if (tasks_[task].stands && are_outputs_in_use(task)) {
      pause(task, now + drift_.slack(now));
      continue;
    }
    if (std::exchange(tasks_[task].stands, false)) supply_.remove_outputs(task);
    agenda_.set_stage(task, Stage::off_agenda);
    progress.free -= claim;
    progress.running.push_back(task);
    tasks_[task].state = TaskState::running;
    tasks_[task].started = now;
    commands_.emplace_back(StartAttempt{{task, ++tasks_[task].attempts},
                                        node,
                                        lanes,
                                        supply_.take_undelivered(task),
                                        claim.memory,
                                        setbacks_.timeout(task)});
  }
}

void Engine::dispatch_stirred(Seconds now) {
  for (const NodeId node : stirred_) {
    nodes_[node].is_stirred = false;
    dispatch(node, now);
    if (options_.policy != Policy::fixed) note_idleness(node, now);
  }
  stirred_.clear();
}

}  // namespace weft
