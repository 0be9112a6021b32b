#include "planner/analysis/queue_times.hpp"

#include <algorithm>

namespace weft {

QueueTimes::QueueTimes(const RunStatus& status, const Graph& graph) : status_(&status), graph_(&graph) {
  for (const AllocationStatus& job : status.allocations) jobs_[job.job_id] = &job;
  for (const TaskStatus& task : status.tasks.with_placeholders()) {
    if (status.nodes[task.predicted.node].kind == NodeStatus::Kind::partition)
      planned_ends_[task.predicted.node].push_back(task.predicted.end);
  }
  for (auto& [partition, ends] : planned_ends_) std::ranges::sort(ends);
}

Seconds QueueTimes::actual(AttemptRef attempt, Seconds since) const {
  const AttemptStatus& ran = attempt.in(*status_);
  const auto found = jobs_.find(ran.job_id);
  if (found == jobs_.end()) return Seconds{0};
  const AllocationStatus& job = *found->second;
  return later(sooner(job.start.value_or(ran.start), ran.start) - later(since, job.asked), Seconds{0});
}

Seconds QueueTimes::planned(TaskId task, Seconds since) const {
  constexpr Seconds kJustBefore{0.02};
  const Slot& slot = status_->tasks[task].predicted;
  const auto ends = planned_ends_.find(slot.node);
  if (ends == planned_ends_.end() || slot.start <= since) return Seconds{0};
  // A task that was to follow another there waited for its cores, and not for a job.
  if (const auto next = std::ranges::upper_bound(ends->second, slot.start + (kJustBefore / 100));
      next != ends->second.begin() && next[-1] > slot.start - kJustBefore)
    return Seconds{0};
  for (const TaskId parent : graph_->awaited_by(task))
    since = later(since, status_->tasks[parent].predicted.end);
  return later(slot.start - since, Seconds{0});
}

Seconds QueueTimes::current(Seconds since) const {
  const auto oldest = std::ranges::find_if(status_->allocations, &AllocationStatus::is_queued);
  if (oldest == status_->allocations.end() || !status_->is_only_waiting()) return Seconds{0};
  return later(status_->elapsed - later(since, oldest->asked), Seconds{0});
}

}  // namespace weft
