#include "tests/chaos/pattern_checker.hpp"

#include <algorithm>

#include "tests/chaos/require.hpp"

namespace weft::test {

bool PatternChecker::has_parent(TaskId task, EdgeKinds edge_kinds,
                                std::initializer_list<TaskState> states) const {
  return std::ranges::any_of(entry(task).parents, [&](const auto& parent) {
    const TaskState state =
        history(parent.first).was_ever_accepted() ? TaskState::succeeded : history(parent.first).state;
    return parent.second.has_any(edge_kinds) && std::ranges::count(states, state) > 0;
  });
}

void PatternChecker::require_parents_allow_start(TaskId task) const {
  using enum TaskState;
  constexpr EdgeKinds kForSuccess =
      EdgeKind::after | EdgeKind::input | EdgeKind::some_input | EdgeKind::spare_input;
  const Rules& rules = entry(task).step.rules();
  for (const auto& [parent, edge_kinds] : entry(task).parents) {
    const TaskState state = history(parent).state;
    if (history(parent).was_ever_accepted() || rules.may_start_without(edge_kinds)) continue;
    require(has_ended(state) && !edge_kinds.has_any(EdgeKind::input | EdgeKind::head), name_of(task),
            "started before its parent's success was recorded");
    require(state == skipped || !edge_kinds.has_any(kForSuccess) || edge_kinds.has_any(EdgeKind::recovered),
            name_of(task), "started after a parent's failure");
  }
  const auto has_edge = [&](EdgeKinds edge_kinds) {
    return has_parent(task, edge_kinds, {pending, succeeded, failed, blocked, skipped});
  };
  require(!has_edge(EdgeKind::failure) || has_parent(task, EdgeKind::failure, {failed}), name_of(task),
          "handles a failure that did not happen");
  // A task that only makes an output again keeps the parent that it chose, while a resume still checks that.
  const bool keeps_parent =
      history(task).was_ever_accepted() && std::ranges::any_of(entry(task).parents, [&](const auto& parent) {
        return history(parent.first).state == pending && !history(parent.first).before_resume.empty();
      });
  require(!has_edge(kForSuccess) || has_edge(EdgeKind::failure | EdgeKind::end) || keeps_parent ||
              has_parent(task, kForSuccess, {succeeded}),
          name_of(task), "started though nothing before it succeeded");
  if (rules.may_start_without() && has_parent(task, EdgeKind::after, {pending}))
    ++(*tally_)["parent not waited for"];
  if (has_edge(EdgeKind::failure)) ++(*tally_)["failure handled"];
}

void PatternChecker::require_own_rules_allow_start(TaskId task, const wire::StartTask& order) const {
  const Rules& rules = entry(task).step.rules();
  require(!history(task).was_declined, name_of(task), "was asked again after its condition had said no");
  if (entry(task).role == Role::work)
    require(order.iteration() <= history(task).iterations + 1, name_of(task),
            "left out an iteration of its loop");
  if (!rules.most_at_once || entry(task).role == Role::sweep) return;
  const auto alongside = std::ranges::count_if(catalog_->current(), [&](TaskId other) {
    return !history(other).processes.empty() && entry(other).role != Role::sweep &&
           entry(other).step.rules().category == rules.category;
  });
  require(alongside < *rules.most_at_once, name_of(task), "runs beside more than its max_parallel allows");
}

void PatternChecker::require_reason_to_skip(TaskId task) const {
  using enum TaskState;
  const bool has_nothing_to_handle =
      has_parent(task, EdgeKind::failure, {succeeded}) && !has_parent(task, EdgeKind::failure, {failed});
  const bool follows_skipped =
      has_parent(
          task, EdgeKind::after | EdgeKind::input | EdgeKind::some_input | EdgeKind::head | EdgeKind::failure,
          {skipped}) ||
      has_parent(task, EdgeKind::recovered, {failed, blocked});
  require(history(task).was_declined || history(task).was_declined_before || has_nothing_to_handle ||
              follows_skipped,
          name_of(task), "was skipped for no reason");
  ++(*tally_)["task skipped"];
}

void PatternChecker::require_success_or_recovery(TaskId task) const {
  if (history(task).was_ever_accepted() || history(task).state == TaskState::skipped) return;
  const auto covers_failure = [&](TaskId other) {
    const auto edge_kinds =
        std::ranges::find(entry(other).parents, task, &std::pair<TaskId, EdgeKinds>::first);
    return edge_kinds != entry(other).parents.end() &&
           (edge_kinds->second.has_any(EdgeKind::part) ||
            (edge_kinds->second.has_any(EdgeKind::failure) && entry(other).step.rules().recovers &&
             history(other).was_ever_accepted()));
  };
  require(has_ended(history(task).state) && std::ranges::any_of(catalog_->current(), covers_failure),
          name_of(task), "never succeeded, though the run did");
}

}  // namespace weft::test
