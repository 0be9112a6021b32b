#include "runtime/coordinator/survival/second_attempts.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include "runtime/attempt/attempt_ended.hpp"
#include "runtime/journal/attempt_records.hpp"

namespace weft {

void SecondAttempts::tell(TaskId task, const std::string& what) {
  std::string text = fmt::format("{} {}", run_->status_of(task).name, what);
  spdlog::info("{}", text);
  run_->record(journal::incident_record(std::move(text)));
}

ResultKeeper::AttemptPlan SecondAttempts::begin(const StartAttempt& start, results::Placement placement) {
  const TaskId task = start.attempt.task;
  auto [planned, plan] =
      run_->results.plan_second_attempt(run_->numbering.in_whole(task), std::move(placement));
  entries_[task] = {.start = start, .planned = std::move(planned)};
  const engine::EngineState& state = run_->engine.state();
  tell(task, fmt::format("lags after {} on {}, and gets a second attempt on {}",
                         to_text(run_->now - state.tasks[task].started),
                         run_->name_of(state.queues.node_of(task)), run_->name_of(start.node)));
  return std::move(plan);
}

bool SecondAttempts::is_running(Attempt attempt, NodeId node) const {
  if (!has(attempt.task)) return false;
  const Entry& entry = entries_.at(attempt.task);
  return entry.start.attempt == attempt && entry.start.node == node && !entry.second_result;
}

std::optional<SecondAttempts::Due> SecondAttempts::on_ended(const wire::AttemptReport& report) {
  const TaskId task{report.ended().task()};
  Entry& entry = entries_.at(task);
  const Outcome outcome = outcome_of(report.ended());
  if (entry.first_result) return discard(task, "the first ended before it");
  if (outcome != Outcome::success)
    return discard(task,
                   report.ended().cause().empty() ? std::string(to_text(outcome)) : report.ended().cause());
  entry.second_result = {entry.start.node, report};
  run_->engine.on_second_succeeded(task);
  return std::nullopt;
}

std::vector<SecondAttempts::Due> SecondAttempts::on_node_lost(NodeId node) {
  std::vector<TaskId> lost;
  for (auto& [task, entry] : entries_) {
    // The result's files are gone with the node.
    if (entry.first_result && entry.first_result->node == node) entry.first_result.reset();
    if (entry.start.node == node) lost.push_back(task);
  }
  std::vector<Due> due;
  for (const TaskId task : lost) {
    run_->results.on_second_attempt_lost(entries_.at(task).planned);
    if (auto first = discard(task, "its node was lost")) due.push_back(std::move(*first));
  }
  return due;
}

bool SecondAttempts::hold_back(NodeId node, const wire::AttemptReport& first) {
  const TaskId task{first.ended().task()};
  if (!has(task) || !is_normal_end(outcome_of(first.ended()))) return false;
  Entry& entry = entries_.at(task);
  if (entry.second_result) {
    discard(task, "the first ended at the same time");
    return false;
  }
  entry.first_result = {node, first};
  run_->engine.stop_second_attempt(task);
  return true;
}

void SecondAttempts::excuse(AttemptEnded& first) const {
  const Entry& entry = entries_.at(TaskId{first.task()});
  const std::string& node = run_->name_of(entry.start.node);
  const Outcome outcome = outcome_of(first);
  if (outcome == Outcome::stopped && entry.second_result) {
    first.set_cause(fmt::format("its second attempt succeeded on {}", node));
  } else if (is_failure(outcome)) {
    set_outcome(
        first, Outcome::stopped,
        fmt::format("it failed, and left the task to its second attempt on {}: {}", node, first.cause()));
  }
}

std::optional<SecondAttempts::Due> SecondAttempts::replace_first(TaskId task) {
  Entry entry = std::move(entries_.extract(task).mapped());
  run_->results.open_second_attempt(run_->numbering.in_whole(task), std::move(entry.planned));
  run_->record(journal::start_record(entry.start, false));
  tell(task,
       fmt::format("{} its second attempt, on {}", entry.second_result ? "has the result of" : "is left with",
                   run_->name_of(entry.start.node)));
  return std::move(entry.second_result);
}

std::optional<SecondAttempts::Due> SecondAttempts::discard(TaskId task, const std::string& why) {
  Entry entry = std::move(entries_.extract(task).mapped());
  const NodeId node = entry.start.node;
  remove_outputs(task, node);
  start_orders_->on_attempt_over(task, node);
  run_->engine.discard_second_attempt(task, run_->now);
  tell(task, fmt::format("does without its second attempt on {}: {}", run_->name_of(node), why));
  return std::move(entry.first_result);
}

void SecondAttempts::remove_outputs(TaskId task, NodeId node) {
  for (const FileId output : run_->costs().workflow().tasks[task].outputs)
    run_->outbox.orders_for(node).add_removals(run_->path_of(output));
}

}  // namespace weft
