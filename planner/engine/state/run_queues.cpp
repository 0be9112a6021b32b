#include "planner/engine/state/run_queues.hpp"

#include <algorithm>

namespace weft::engine {

void sort_by_start(std::vector<TaskId>& tasks, const Schedule& schedule) {
  // Sorting the times themselves spares a large plan a cache miss for each comparison.
  struct Timed {
    double start;
    double end;
    TaskId task;
  };
  std::vector<Timed> timed;
  timed.reserve(tasks.size());
  for (const TaskId task : tasks)
    timed.push_back({schedule[task].start.count(), schedule[task].end.count(), task});
  std::ranges::stable_sort(timed, [](const Timed& a, const Timed& b) {
    return a.start < b.start || (a.start == b.start && a.end < b.end);
  });
  std::ranges::transform(timed, tasks.begin(), &Timed::task);
}

RunQueues::RunQueues(const Costs& costs, const Plan& plan)
    : costs_(&costs), slots_(plan.schedule), entries_(costs.task_count()), node_queues_(costs.node_count()) {
  std::vector<TaskId> order = plan.order.empty() ? costs.graph().task_order() : plan.order;
  if (plan.order.empty()) sort_by_start(order, slots_);
  set_order(std::move(order));
}

void RunQueues::grow(const Costs& grown) {
  costs_ = &grown;
  node_queues_.resize(grown.node_count());
  // A sweep of tasks that span nodes needs no partners itself once it has been expanded.
  std::erase_if(slots_.partners, [&](const auto& entry) { return grown.partner_count(entry.first) == 0; });
  const std::vector<NodeId>& examples = grown.kinds().examples();
  std::vector<TaskId> order = order_;
  while (slots_.size() < grown.task_count()) {
    const TaskId task = entries_.add({});
    slots_.add({*std::ranges::find_if(examples, [&](NodeId node) { return grown.can_run(task, node); })});
    order.push_back(task);
  }
  set_order(std::move(order));
}

void RunQueues::set_order(std::vector<TaskId> order) {
  order_ = std::move(order);
  for (Queue& queue : node_queues_) {
    queue.waiting.clear();
    queue.partnered.clear();
  }
  for (auto rank = static_cast<Rank>(order_.size()); rank-- > 0;) {
    const TaskId task = order_[rank];
    entries_[task].rank = rank;
    list_with_partners(task, stage(task) != Stage::unqueued);
    if (stage(task) == Stage::waiting) node_queues_[node_of(task)].waiting.push_back(rank);
  }
}

std::optional<TaskId> RunQueues::first_awaited_on(NodeId node) {
  Queue& queue = node_queues_[node];
  while (!queue.waiting.empty() && stage(order_[queue.waiting.back()]) != Stage::waiting)
    queue.waiting.pop_back();
  auto first = static_cast<Rank>(order_.size());
  if (!queue.waiting.empty()) first = queue.waiting.back();
  if (!queue.fetching.empty()) first = std::min(first, *queue.fetching.begin());
  return first < order_.size() ? std::optional(order_[first]) : std::nullopt;
}

std::span<const NodeId> RunQueues::partners_of(TaskId task) const {
  const auto partners = slots_.partners.find(task);
  return partners == slots_.partners.end() ? std::span<const NodeId>() : partners->second;
}

void RunQueues::list_with_partners(TaskId task, bool is_listed) {
  // A task that had ended has no rank in the present order, until it gets one again.
  if (partners_of(task).empty() || rank_of(task) >= order_.size() || order_[rank_of(task)] != task) return;
  for (const NodeId node : partners_of(task)) {
    if (is_listed) {
      node_queues_[node].partnered.insert(rank_of(task));
    } else {
      node_queues_[node].partnered.erase(rank_of(task));
    }
  }
}

void RunQueues::set_partners(TaskId task, std::vector<NodeId> partners) {
  list_with_partners(task, false);
  slots_.partners[task] = std::move(partners);
  list_with_partners(task, stage(task) != Stage::unqueued);
}

void RunQueues::set_stage(TaskId task, Stage stage) {
  list_with_partners(task, stage != Stage::unqueued);
  Queue& queue = node_queues_[node_of(task)];
  const auto set_for = [&](Stage any) -> std::set<Rank>* {
    if (any == Stage::ready) return &queue.ready;
    return any == Stage::fetching ? &queue.fetching : nullptr;
  };
  if (std::set<Rank>* before = set_for(std::exchange(entries_[task].stage, stage))) {
    before->erase(rank_of(task));
    queue.promised -= costs_->needs(task);
  }
  if (std::set<Rank>* after = set_for(stage)) {
    after->insert(rank_of(task));
    queue.promised += costs_->needs(task);
  }
}

}  // namespace weft::engine
