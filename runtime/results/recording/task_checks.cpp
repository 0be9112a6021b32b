#include "runtime/results/recording/task_checks.hpp"

#include <algorithm>
#include <ranges>

namespace weft {

using results::Result;

TaskChecks::TaskChecks(const Resumption& start, const TaskEnds& ends, ResultCheck& check, StaleFiles& stale)
    : start_(&start),
      results_(&start.results()),
      ends_(&ends),
      check_(&check),
      stale_(&stale),
      locks_(*results_) {}

void TaskChecks::ask(WholeTaskId whole) {
  const TaskId task = whole.index;
  is_started_.resize(ends_->size());
  findings_.resize(results_->scope().resumes ? ends_->size() : 0);
  if (locks_.acquire(task)) check(task);
}

void TaskChecks::on_ended(TaskId task) {
  has_changed_ = true;
  waiting_.erase(task);
  for (const TaskId next : locks_.release(task)) (*ends_)[next].state ? void() : check(next);
}

void TaskChecks::answer(TaskId task, TaskState next, std::string reason) {
  if (const auto stale = next == TaskState::succeeded ? stale_->read_by(task) : std::vector<std::string>();
      !stale.empty()) {
    next = TaskState::running;
    reason = "its input '" + stale.front() + "' is stale";
    remakes_.erase(task);
  }
  is_started_[task] = next == TaskState::running;
  has_changed_ = true;
  answers_.push_back({{task}, next, std::move(reason)});
}

void TaskChecks::check(TaskId task) {
  const PerTask<RerunDecision>& reruns = start_->decisions().by_task;
  if (!reruns.contains(task) && results_->selection().is_left_out(task))
    return answer(task, TaskState::skipped, std::string(kLeftOut));
  const bool was_to_remake = reruns.contains(task) && reruns[task].kind == RerunDecision::Kind::remakes;
  if (was_to_remake && start_->decisions().is_certain[task]) {
    remakes_.insert(task);
    return answer(task, TaskState::running);
  }
  if (start_->decisions().outdated.contains(task)) return answer(task, TaskState::running);
  if (const auto known = known_answers_.extract(task)) return answer(task, known.mapped());
  if (!results_->scope().resumes || results_->workflow().tasks[task].role != Role::work) {
    if (was_to_remake) remakes_.insert(task);
    return answer(task, TaskState::running);
  }

  const ResultCheck::Finding& finding = findings_[task].emplace(check_->examine(task));
  const Result* const result = results_->usable(task);
  if (!finding.change.empty())
    return answer(task, TaskState::running, result == nullptr && reruns.contains(task) ? "" : finding.change);
  if (result->state() == Result::FAILED) return answer(task, TaskState::running, "it failed");
  if (result->state() == Result::DECLINED) return answer(task, TaskState::skipped);
  if (finding.outputs.fault.empty() && finding.outputs.lost.empty())
    return answer(task, TaskState::succeeded);
  remakes_.insert(task);
  if (!finding.outputs.fault.empty()) return answer(task, TaskState::running, finding.outputs.fault);
  waiting_.insert(task);
  has_changed_ = true;
}

PerTask<bool> TaskChecks::find_awaited(const Decisions& decisions) const {
  const Graph& graph = results_->workflow().graph;
  PerTask<bool> is_awaited(graph.vertex_count());
  const auto awaits = [&](Arc arc) -> bool {
    if (graph.is_join(arc.child)) return is_awaited[arc.child];
    return decisions.is_up_to_date(arc.child) ? !(*ends_)[arc.child].state && is_awaited[arc.child]
                                              : decisions.is_certain[arc.child];
  };
  for (const TaskId vertex : std::views::reverse(graph.order()))
    is_awaited[vertex] = std::ranges::any_of(graph.children(vertex), awaits);
  return is_awaited;
}

void TaskChecks::decide_for_waiting(bool is_idle) {
  is_started_.resize(ends_->size());
  const Decisions decisions = decide_reruns(
      *results_, {.ended = ends_, .is_started = &is_started_, .is_certain = &start_->decisions().is_certain},
      findings_);
  for (const TaskId task : decisions.by_task.ids()) {
    // The engine skips or blocks a task by how its parents really end, as one may yet fail to remake a file.
    const Result* const result = results_->usable(task);
    const TaskState state = decisions.by_task[task].state;
    const bool is_own_result =
        state == TaskState::succeeded ||
        (state == TaskState::skipped && result != nullptr && result->state() == Result::DECLINED);
    if (decisions.is_up_to_date(task) && is_own_result && !(*ends_)[task].state && !waiting_.contains(task) &&
        results_->workflow().tasks[task].role == Role::work)
      known_answers_[task] = state;
  }
  const PerTask<bool> is_awaited = find_awaited(decisions);
  const auto is_decided = [&](TaskId task) {
    return decisions.is_up_to_date(task) || decisions.is_certain[task] || is_awaited[task];
  };
  // With nothing else to do, the run cannot learn more by waiting.
  const bool must_guess = is_idle && std::ranges::none_of(waiting_, is_decided);
  std::erase_if(waiting_, [&](TaskId task) {
    if (!must_guess && !is_decided(task)) return false;
    answer(task, decisions.is_up_to_date(task) ? TaskState::succeeded : TaskState::running,
           decisions.by_task[task].reason);
    return true;
  });
}

std::vector<TaskChecks::Answer> TaskChecks::take_answers(Seconds now, bool is_idle) {
  constexpr Seconds kGapForEachTask{40e-6};
  if (answers_.empty() && !waiting_.empty() && (is_idle || (has_changed_ && now >= next_pass_))) {
    has_changed_ = false;
    next_pass_ = now + (kGapForEachTask * ends_->size());
    decide_for_waiting(is_idle);
  }
  return std::exchange(answers_, {});
}

}  // namespace weft
