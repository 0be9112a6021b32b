#include "planner/engine/dispatch/resource_pools.hpp"

#include <algorithm>
#include <utility>

namespace weft::engine {

std::vector<Draw> ResourcePools::draws_for(TaskId task) const {
  const Rules& rules = state_->rules_of(task);
  if (rules.resources.empty() || state_->workflow().tasks[task].role != Role::work) return {};
  const std::span<const NodeId> partners = state_->queues.partners_of(task);
  std::vector<NodeId> nodes(partners.begin(), partners.end());
  nodes.push_back(state_->queues.node_of(task));
  return draws_of(rules, state_->costs->platform(), nodes);
}

bool ResourcePools::hold_if_short(TaskId task) {
  for (const Draw& draw : draws_for(task)) {
    Use& use = uses_[draw.pool];
    if (use.count == 0 || use.count + draw.count <= draw.total) continue;
    use.waiting.emplace(std::pair(state_->queues.rank_of(task), task), draw);
    ready_->hold(task, Hold::resource);
    pass_turn(task);
    return true;
  }
  return false;
}

void ResourcePools::update(TaskId task) {
  if (state_->rules_of(task).resources.empty() && held_.empty()) return;
  if (state_->tasks.is_running(task)) {
    if (held_.contains(task)) return;
    for (const Draw& draw : held_[task] = draws_for(task)) uses_[draw.pool].count += draw.count;
  } else if (const auto released = held_.extract(task)) {
    give_back(released.mapped());
  }
  if (!state_->tasks.is_pending(task)) pass_turn(task);
}

void ResourcePools::give_back(const std::vector<Draw>& draws) {
  for (const Draw& draw : draws) {
    Use& use = uses_[draw.pool];
    use.count -= draw.count;
    wake_waiting(use);
  }
}

std::vector<Draw> ResourcePools::draws_on(TaskId task, NodeId node) const {
  return draws_of(state_->rules_of(task), state_->costs->platform(), {&node, 1});
}

bool ResourcePools::has_room_for_second(TaskId task, NodeId node) {
  return std::ranges::all_of(draws_on(task, node), [&](const Draw& draw) {
    const Use& use = uses_[draw.pool];
    return use.waiting.empty() && use.count + draw.count <= draw.total;
  });
}

void ResourcePools::on_second_started(TaskId task, NodeId node) {
  for (const Draw& draw : held_by_seconds_[task] = draws_on(task, node)) uses_[draw.pool].count += draw.count;
}

void ResourcePools::on_second_over(TaskId task, bool goes_on) {
  std::vector<Draw> draws = std::move(held_by_seconds_.extract(task).mapped());
  if (const auto first = held_.find(task); goes_on && first != held_.end()) std::swap(first->second, draws);
  give_back(draws);
}

void ResourcePools::pass_turn(TaskId task) {
  if (const auto woken = woken_.extract(task)) wake_waiting(*woken.mapped());
}

void ResourcePools::wake_waiting(Use& use) {
  for (std::int64_t expected = use.count; !use.waiting.empty();) {
    const auto& [key, draw] = *use.waiting.begin();
    expected += draw.count;
    if (expected > draw.count && expected > draw.total) return;
    const TaskId task = key.second;
    woken_[task] = &use;
    use.waiting.erase(use.waiting.begin());
    ready_->lift_hold(task, Hold::resource);
  }
}

void ResourcePools::forget_waiting() {
  for (auto& [pool, use] : uses_) use.waiting.clear();
  woken_.clear();
  state_->holds.lift_all(Hold::resource);
}

}  // namespace weft::engine
