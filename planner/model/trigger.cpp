#include "weft/model/trigger.hpp"

namespace weft {
namespace {

constexpr EndStates kFailedOrBlocked = EndState::failed | EndState::blocked;

bool lacks_success(EndStates end_states) {
  return !end_states.empty() && !end_states.has_any(EndState::succeeded);
}

TaskState evaluate_with_all_parents_ended(const ParentResults& parents, bool takes_any) {
  if (parents.part.has_any(EndState::failed)) return TaskState::failed;

  // If a handler recovered from a failure, a part that waited for it stays blocked, but the whole succeeds.
  if (parents.part.has_any(EndState::blocked) && !parents.part.has_any(EndState::recovered))
    return TaskState::blocked;
  if (parents.input.has_any(EndState::skipped) || lacks_success(parents.some_input))
    return TaskState::skipped;
  if (takes_any && lacks_success(parents.after))
    return parents.after.has_any(kFailedOrBlocked) ? TaskState::blocked : TaskState::skipped;
  if (!parents.failure.empty() && !parents.failure.has_any(EndState::failed))
    return parents.failure.has_any(EndState::blocked) ? TaskState::blocked : TaskState::skipped;
  const bool is_called_for = !parents.failure.empty() || !parents.end.empty();
  return !is_called_for && lacks_success(parents.after | parents.input | parents.some_input)
             ? TaskState::skipped
             : TaskState::running;
}

}  // namespace

void ParentResults::add(EdgeKinds edge_kinds, EndStates end_states) {
  const EndStates seen = edge_kinds.has_any(EdgeKind::recovered) && end_states.has_any(kFailedOrBlocked)
                             ? EndState::skipped | EndState::recovered
                             : end_states;
  if (edge_kinds.has_any(EdgeKind::after)) after |= seen;
  if (edge_kinds.has_any(EdgeKind::input)) input |= seen;
  if (edge_kinds.has_any(EdgeKind::head)) input |= seen.without(EndState::succeeded);
  if (edge_kinds.has_any(EdgeKind::some_input)) some_input |= seen;
  if (edge_kinds.has_any(EdgeKind::spare_input)) input |= seen.without(EndState::skipped);
  if (edge_kinds.has_any(EdgeKind::part)) part |= seen;
  if (edge_kinds.has_any(EdgeKind::failure)) failure |= end_states;
  if (edge_kinds.has_any(EdgeKind::end)) end |= end_states;
}

void ParentResults::add(const ParentResults& more) {
  for (EndStates ParentResults::* const kind :
       {&ParentResults::after, &ParentResults::input, &ParentResults::some_input, &ParentResults::failure,
        &ParentResults::end, &ParentResults::part})
    this->*kind |= more.*kind;
}

EndStates end_states_of(TaskState state, bool recovers, const ParentResults& parents) {
  if (state == TaskState::succeeded) return EndState::succeeded;
  if (state == TaskState::failed) return EndState::failed;
  if (state != TaskState::skipped) return EndState::blocked;
  return recovers && parents.failure.has_any(EndState::failed) ? EndState::failed : EndState::skipped;
}

TaskState evaluate_trigger(const ParentResults& parents, bool takes_any, UnfinishedParents unfinished) {
  if ((parents.input | (parents.part.empty() ? parents.some_input : EndStates()) |
       (takes_any ? EndStates() : parents.after))
          .has_any(kFailedOrBlocked))
    return TaskState::blocked;
  if (unfinished.required ||
      (unfinished.optional && !(takes_any && parents.after.has_any(EndState::succeeded))))
    return TaskState::pending;
  return evaluate_with_all_parents_ended(parents, takes_any);
}

}  // namespace weft
