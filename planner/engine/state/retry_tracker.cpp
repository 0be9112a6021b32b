#include "planner/engine/state/retry_tracker.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"

namespace weft::engine {

std::optional<Seconds> RetryTracker::on_failure(const AttemptEnd& end, NodeId node) {
  constexpr std::size_t kMostDoublings = 6;
  const TaskId task = end.attempt.task;
  const Step& step = costs_->workflow().step_of(task);
  OfTask& past = tasks_[task];
  const std::size_t earlier = past.failed_on.size() + past.retries_spent;
  if (std::cmp_greater_equal(earlier, step.retries)) return std::nullopt;
  if (end.result.exit_code && end.result.exit_code == step.rules().final_status) return std::nullopt;
  past.failed_on.push_back(node);
  const bool lacked_memory =
      end.result.outcome == Outcome::out_of_memory || end.result.outcome == Outcome::crowded_out;
  if (lacked_memory && step.escalation.memory > 1) {
    const auto had = static_cast<double>(std::max(memory(task), end.result.peak_memory).count);
    past.memory = {std::llround(std::min(had * step.escalation.memory, limits::kLargestSize))};
  }
  if (const auto had = timeout(task); had && end.result.outcome == Outcome::timeout)
    past.timeout = sooner(*had * step.escalation.timeout, Seconds(limits::kLongestSeconds));
  return step.retry_delay * std::exp2(std::min(earlier, kMostDoublings));
}

bool RetryTracker::on_crowded_out(const AttemptEnd& end) {
  const TaskId task = end.attempt.task;
  OfTask& past = tasks_[task];
  // If nothing were set aside for it, a task that asks for no memory would meet the same neighbours again.
  if (costs_->workflow().step_of(task).needs.memory.count == 0)
    past.memory = std::max(past.memory, Bytes{2 * end.result.peak_memory.count});
  return ++past.crowdings <= kMostCrowdings;
}

void RetryTracker::forget_failures(TaskId task) {
  if (!has_any(task)) return;
  OfTask& past = tasks_[task];
  past = {.memory = past.memory, .timeout = past.timeout};
}

void RetryTracker::forget_node(NodeId node) {
  for (auto& [task, past] : tasks_) past.retries_spent += static_cast<int>(std::erase(past.failed_on, node));
}

std::ptrdiff_t RetryTracker::failures_on(TaskId task, NodeId node) const {
  return has_any(task) ? std::ranges::count(find(task)->failed_on, node) : 0;
}

Bytes RetryTracker::memory(TaskId task) const {
  return std::max(costs_->needs(task).memory, has_any(task) ? find(task)->memory : Bytes{});
}

Resources RetryTracker::escalated_demand(TaskId task, NodeId node) const {
  const Resources& capacity = costs_->platform().nodes[node].capacity;
  Resources demand = costs_->needs(task);
  demand.memory = std::min(memory(task), capacity.memory);
  if (is_suspect(task) || tasks_.at(task).crowdings >= kMostCrowdings) demand.cores = capacity.cores;
  return demand;
}

std::optional<Seconds> RetryTracker::timeout(TaskId task) const {
  return has_any(task) && find(task)->timeout ? find(task)->timeout
                                              : costs_->workflow().step_of(task).timeout;
}

}  // namespace weft::engine
