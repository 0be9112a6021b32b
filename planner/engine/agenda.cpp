#include "weft/engine/agenda.hpp"

#include <algorithm>

namespace weft {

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

Agenda::Agenda(const Costs& costs, const Plan& plan)
    : costs_(&costs), slots_(plan.schedule), entries_(costs.task_count()), queues_(costs.node_count()) {
  std::vector<TaskId> order = plan.order.empty() ? costs.graph().task_order() : plan.order;
  if (plan.order.empty()) sort_by_start(order, slots_);
  set_order(std::move(order));
}

void Agenda::grow(const Costs& grown) {
  costs_ = &grown;
  const std::vector<NodeId>& examples = grown.kinds().examples();
  std::vector<TaskId> order = order_;
  while (slots_.size() < grown.task_count()) {
    const TaskId task = entries_.add({});
    slots_.add({*std::ranges::find_if(examples, [&](NodeId node) { return grown.can_run(task, node); })});
    order.push_back(task);
  }
  set_order(std::move(order));
}

void Agenda::set_order(std::vector<TaskId> order) {
  order_ = std::move(order);
  for (Queue& queue : queues_) {
    queue.waiting.clear();
    queue.partnered.clear();
  }
  for (auto turn = static_cast<Turn>(order_.size()); turn-- > 0;) {
    const TaskId task = order_[turn];
    entries_[task].turn = turn;
    list_with_partners(task, stage(task) != Stage::off_agenda);
    if (stage(task) == Stage::waiting) queues_[node_of(task)].waiting.push_back(turn);
  }
}

std::optional<TaskId> Agenda::first_awaited_on(NodeId node) {
  Queue& queue = queues_[node];
  while (!queue.waiting.empty() && stage(order_[queue.waiting.back()]) != Stage::waiting)
    queue.waiting.pop_back();
  auto first = static_cast<Turn>(order_.size());
  if (!queue.waiting.empty()) first = queue.waiting.back();
  if (!queue.fetching.empty()) first = std::min(first, *queue.fetching.begin());
  return first < order_.size() ? std::optional(order_[first]) : std::nullopt;
}

std::span<const NodeId> Agenda::partners_of(TaskId task) const {
  const auto partners = slots_.partners.find(task);
  return partners == slots_.partners.end() ? std::span<const NodeId>() : partners->second;
}

void Agenda::list_with_partners(TaskId task, bool is_listed) {
  // A task that had ended has no turn in the present order, until it gets one again.
  if (partners_of(task).empty() || turn_of(task) >= order_.size() || order_[turn_of(task)] != task) return;
  for (const NodeId node : partners_of(task)) {
    if (is_listed) {
      queues_[node].partnered.insert(turn_of(task));
    } else {
      queues_[node].partnered.erase(turn_of(task));
    }
  }
}

void Agenda::set_partners(TaskId task, std::vector<NodeId> partners) {
  list_with_partners(task, false);
  slots_.partners[task] = std::move(partners);
  list_with_partners(task, stage(task) != Stage::off_agenda);
}

void Agenda::set_stage(TaskId task, Stage stage) {
  list_with_partners(task, stage != Stage::off_agenda);
  Queue& queue = queues_[node_of(task)];
  const auto set_for = [&](Stage any) -> std::set<Turn>* {
    if (any == Stage::ready) return &queue.ready;
    return any == Stage::fetching ? &queue.fetching : nullptr;
  };
  if (std::set<Turn>* before = set_for(std::exchange(entries_[task].stage, stage))) {
    before->erase(turn_of(task));
    queue.promised -= costs_->needs(task);
  }
  if (std::set<Turn>* after = set_for(stage)) {
    after->insert(turn_of(task));
    queue.promised += costs_->needs(task);
  }
}

}  // namespace weft
