#include <algorithm>

#include "tests/chaos/referee.hpp"

namespace weft::test {

bool Referee::has_parent(TaskId task, EdgeKinds edge_kinds, std::initializer_list<TaskState> states) const {
  return std::ranges::any_of(cast_[task].parents, [&](const auto& parent) {
    const TaskState state =
        was_ever_accepted(parent.first) ? TaskState::succeeded : tasks_[parent.first].state;
    return parent.second.has_any(edge_kinds) && std::ranges::count(states, state) > 0;
  });
}

void Referee::require_called_for(TaskId task) const {
  using enum TaskState;
  constexpr EdgeKinds kForSuccess = EdgeKind::after | EdgeKind::input | EdgeKind::some_input;
  const Rules& rules = cast_[task].step.rules();
  for (const auto& [parent, edge_kinds] : cast_[task].parents) {
    const TaskState state = tasks_[parent].state;
    if (was_ever_accepted(parent) || rules.may_start_without(edge_kinds)) continue;
    require(has_ended(state) && !edge_kinds.has_any(EdgeKind::input | EdgeKind::head), name_of(task),
            "started before its parent's success was recorded");
    require(state == skipped || !edge_kinds.has_any(kForSuccess) || edge_kinds.has_any(EdgeKind::recovered),
            name_of(task), "started after a parent's failure");
  }
  const auto has_tie = [&](EdgeKinds edge_kinds) {
    return has_parent(task, edge_kinds, {pending, succeeded, failed, blocked, skipped});
  };
  require(!has_tie(EdgeKind::failure) || has_parent(task, EdgeKind::failure, {failed}), name_of(task),
          "handles a failure that never was");
  require(!has_tie(kForSuccess) || has_tie(EdgeKind::failure | EdgeKind::end) ||
              has_parent(task, kForSuccess, {succeeded}),
          name_of(task), "started though nothing before it succeeded");
  if (rules.may_start_without() && has_parent(task, EdgeKind::after, {pending}))
    ++(*world_->tally)["parent left behind"];
  if (has_tie(EdgeKind::failure)) ++(*world_->tally)["failure handled"];
}

void Referee::require_within_bounds(TaskId task, const wire::StartTask& order) const {
  const Rules& rules = cast_[task].step.rules();
  require(!tasks_[task].was_declined, name_of(task), "was asked again after its condition had said no");
  if (cast_[task].role == Role::work)
    require(order.iteration() <= tasks_[task].iterations + 1, name_of(task), "left out a turn of its loop");
  if (!rules.most_at_once || cast_[task].role == Role::sweep) return;
  const auto alongside = std::ranges::count_if(present_, [&](TaskId other) {
    return tasks_[other].process != 0 && cast_[other].role != Role::sweep &&
           cast_[other].step.rules().category == rules.category;
  });
  require(alongside < *rules.most_at_once, name_of(task), "runs beside more than its max_parallel allows");
}

void Referee::require_reason_to_skip(TaskId task) const {
  using enum TaskState;
  const bool has_nothing_to_handle =
      has_parent(task, EdgeKind::failure, {succeeded}) && !has_parent(task, EdgeKind::failure, {failed});
  const bool follows_skipped =
      has_parent(
          task, EdgeKind::after | EdgeKind::input | EdgeKind::some_input | EdgeKind::head | EdgeKind::failure,
          {skipped}) ||
      has_parent(task, EdgeKind::recovered, {failed, blocked});
  require(tasks_[task].was_declined || tasks_[task].was_declined_before || has_nothing_to_handle ||
              follows_skipped,
          name_of(task), "was skipped for no reason");
  ++(*world_->tally)["task skipped"];
}

void Referee::require_ended_well(TaskId task) const {
  if (was_ever_accepted(task) || tasks_[task].state == TaskState::skipped) return;
  const auto answers_for_it = [&](TaskId other) {
    const auto edge_kinds =
        std::ranges::find(cast_[other].parents, task, &std::pair<TaskId, EdgeKinds>::first);
    return edge_kinds != cast_[other].parents.end() &&
           (edge_kinds->second.has_any(EdgeKind::part) ||
            (edge_kinds->second.has_any(EdgeKind::failure) && cast_[other].step.rules().recovers &&
             was_ever_accepted(other)));
  };
  require(has_ended(tasks_[task].state) && std::ranges::any_of(present_, answers_for_it), name_of(task),
          "never succeeded, though the run did");
}

}  // namespace weft::test
