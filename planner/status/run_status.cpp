#include "weft/status/run_status.hpp"

#include <algorithm>
#include <ranges>

namespace weft {

double RunStatus::progress() const {
  return planned_work_.count() > 0 ? std::min(1.0, ended_work_ / planned_work_) : 0;
}

bool RunStatus::is_only_waiting() const {
  if (state != RunState::running) return state == RunState::pending;
  return count(TaskState::running) == 0 && (std::ranges::any_of(tasks, &TaskStatus::waits_for_its_job) ||
                                            std::ranges::any_of(allocations, &AllocationStatus::is_queued));
}

const QueueWait* RunStatus::wait_of(const std::string& job) const {
  const auto found = waiting_jobs.find(job);
  return found == waiting_jobs.end() ? nullptr : &found->second;
}

double RunStatus::cost() const {
  double total = 0;
  for (const auto& [key, holding] : ledger.holdings)
    total += holding.hourly * holding.billing.hours_for(holding.end.value_or(elapsed) - holding.start);
  for (const TaskId task :
       IdRange<TaskId>(ledger.share_prices.empty() ? 0 : std::min(tasks.id_limit(), shape.tasks.size()))) {
    const Step& step = shape.step_of(task);
    for (std::size_t index = 0; index < tasks[task].attempt_count(); ++index) {
      const AttemptStatus& attempt = tasks[task].attempt(index);
      const auto price = ledger.share_prices.find(nodes[attempt.node].name);
      const bool is_queued = !attempt.end && tasks[task].state != TaskState::running;
      if (!attempt.is_job || is_queued || price == ledger.share_prices.end()) continue;
      const auto& [tariff, billing, cores_there] = price->second;
      total += step.nodes * tariff.hourly(step.needs, cores_there) *
               billing.hours_for(attempt.end.value_or(elapsed) - attempt.start);
    }
  }
  return total;
}

std::string_view RunStatus::state_of(const NodeStatus& node) const {
  if (node.lost) return "lost";
  if (has_ended(state) || node.is_former) return "released";
  return node.is_quarantined ? "set_aside" : "up";
}

void RunStatus::count_cores() {
  cores = 0;
  for (const NodeStatus& node : nodes) {
    const bool is_held = node.kind == NodeStatus::Kind::own && !node.is_former && !node.lost;
    cores += is_held ? node.cores : node.further_cores;
  }
}

NodeId RunStatus::node_named(const std::string& node, NodeStatus::Kind kind) {
  const auto known = std::ranges::find_if(
      nodes, [&](const NodeStatus& any) { return any.kind == kind && any.name == node; });
  return known == nodes.end() ? nodes.add({.name = node, .is_former = true, .kind = kind})
                              : static_cast<NodeId>(known - nodes.begin());
}

void RunStatus::end_allocation(AllocationStatus& allocation) {
  if (allocation.end) return;
  allocation.end = elapsed;
  for (const NodeId id : allocation.nodes) {
    NodeStatus& node = nodes[id];
    node.further_cores -= allocation.each.cores;
    node.is_former = node.further_cores == 0;
    ledger.holdings[{allocation.job_id, node.name}].end = elapsed;
  }
  count_cores();
}

void RunStatus::set_tasks(PerTask<TaskStatus> pending) {
  tasks = RunTasks(std::move(pending));
  counts_ = {};
  planned_work_ = ended_work_ = Seconds{0};
  for (const TaskStatus& task : tasks) count_in(task);
}

void RunStatus::count_in(const TaskStatus& pending) {
  ++counts_.front();
  planned_work_ += pending.predicted.end - pending.predicted.start;
}

TaskId RunStatus::add_task(TaskStatus pending) {
  count_in(pending);
  return tasks.add(std::move(pending));
}

void RunStatus::make_placeholder(TaskId task) {
  if (tasks.is_placeholder(task)) return;
  tasks.make_placeholder(task);

  --counts_.at(static_cast<std::size_t>(tasks[task].state));
}

PerTask<TaskState> RunStatus::states() const {
  PerTask<TaskState> all;
  for (const TaskStatus& task : tasks.with_placeholders()) all.add(task.state);
  return all;
}

void RunStatus::set_state(TaskId task, TaskState next) {
  TaskStatus& status = tasks[task];
  const auto counts = [](TaskState any) { return has_ended(any) && any != TaskState::cancelled ? 1 : 0; };
  ended_work_ += (status.predicted.end - status.predicted.start) * (counts(next) - counts(status.state));
  if (!tasks.is_placeholder(task)) {
    --counts_.at(static_cast<std::size_t>(status.state));
    ++counts_.at(static_cast<std::size_t>(next));
  }
  status.state = next;
}

void RunStatus::close(RunState final_state, std::string why) {
  state = final_state;
  reason = std::move(why);
  for (AllocationStatus& allocation : allocations) end_allocation(allocation);
  for (const TaskId task : tasks.with_placeholders().ids()) {
    if (!has_ended(tasks[task].state)) set_state(task, TaskState::cancelled);
  }
}

}  // namespace weft
