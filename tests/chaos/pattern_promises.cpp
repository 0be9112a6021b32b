#include <algorithm>

#include "weft/chaos/referee.hpp"

namespace weft::test {

bool Referee::has_parent(TaskId task, Ties ties, std::initializer_list<TaskState> states) const {
  return std::ranges::any_of(cast_[task].parents, [&](const auto& parent) {
    const TaskState state =
        was_ever_accepted(parent.first) ? TaskState::succeeded : tasks_[parent.first].state;
    return has(parent.second, ties) && std::ranges::count(states, state) > 0;
  });
}

void Referee::require_called_for(TaskId task) const {
  using enum TaskState;
  constexpr Ties kForSuccess = tie::kAfter | tie::kInput | tie::kSomeInput;
  const Rules& rules = cast_[task].step.rules();
  for (const auto& [parent, ties] : cast_[task].parents) {
    const TaskState state = tasks_[parent].state;
    if (was_ever_accepted(parent) || rules.may_leave_behind(ties)) continue;
    require(has_ended(state) && !has(ties, tie::kInput | tie::kHead), name_of(task),
            "started before its parent's success was recorded");
    require(state == skipped || !has(ties, kForSuccess) || has(ties, tie::kExcused), name_of(task),
            "started after a parent's failure");
  }
  const auto has_tie = [&](Ties ties) {
    return has_parent(task, ties, {pending, succeeded, failed, blocked, skipped});
  };
  require(!has_tie(tie::kFailure) || has_parent(task, tie::kFailure, {failed}), name_of(task),
          "handles a failure that never was");
  require(!has_tie(kForSuccess) || has_tie(tie::kFailure | tie::kEnd) ||
              has_parent(task, kForSuccess, {succeeded}),
          name_of(task), "started though nothing before it succeeded");
  if (rules.may_leave_behind() && has_parent(task, tie::kAfter, {pending}))
    ++(*world_->tally)["parent left behind"];
  if (has_tie(tie::kFailure)) ++(*world_->tally)["failure handled"];
}

void Referee::require_within_bounds(TaskId task, const wire::StartTask& order) const {
  const Rules& rules = cast_[task].step.rules();
  require(!tasks_[task].was_declined, name_of(task), "was asked again after its condition had said no");
  if (cast_[task].role == Role::work)
    require(order.iteration() <= tasks_[task].turns + 1, name_of(task), "left out a turn of its loop");
  if (!rules.most_at_once || cast_[task].role == Role::lister) return;
  const auto alongside = std::ranges::count_if(present_, [&](TaskId other) {
    return tasks_[other].process != 0 && cast_[other].role != Role::lister &&
           cast_[other].step.rules().category == rules.category;
  });
  require(alongside < *rules.most_at_once, name_of(task), "runs beside more than its max_parallel allows");
}

void Referee::require_reason_to_skip(TaskId task) const {
  using enum TaskState;
  const bool has_nothing_to_handle =
      has_parent(task, tie::kFailure, {succeeded}) && !has_parent(task, tie::kFailure, {failed});
  const bool follows_skipped =
      has_parent(task, tie::kAfter | tie::kInput | tie::kSomeInput | tie::kHead | tie::kFailure, {skipped}) ||
      has_parent(task, tie::kExcused, {failed, blocked});
  require(tasks_[task].was_declined || tasks_[task].was_declined_before || has_nothing_to_handle ||
              follows_skipped,
          name_of(task), "was skipped for no reason");
  ++(*world_->tally)["task skipped"];
}

void Referee::require_ended_well(TaskId task) const {
  if (was_ever_accepted(task) || tasks_[task].state == TaskState::skipped) return;
  const auto answers_for_it = [&](TaskId other) {
    const auto ties = std::ranges::find(cast_[other].parents, task, &std::pair<TaskId, Ties>::first);
    return ties != cast_[other].parents.end() &&
           (has(ties->second, tie::kPart) ||
            (has(ties->second, tie::kFailure) && cast_[other].step.rules().recovers &&
             was_ever_accepted(other)));
  };
  require(has_ended(tasks_[task].state) && std::ranges::any_of(present_, answers_for_it), name_of(task),
          "never succeeded, though the run did");
}

}  // namespace weft::test
