#include "weft/model/gate.hpp"

namespace weft {
namespace {

constexpr Signs kBad = sign::kFailed | sign::kBlocked;

bool lacks_success(Signs signs) { return signs != 0 && !has(signs, sign::kSucceeded); }

TaskState passage_once_all_is_heard(const Heard& heard, bool takes_any) {
  if (has(heard.part, sign::kFailed)) return TaskState::failed;

  // A part that waited for an excused failure is blocked for good, and the whole still stands.
  if (has(heard.part, sign::kBlocked) && !has(heard.part, sign::kExcused)) return TaskState::blocked;
  if (has(heard.input, sign::kSkipped) || lacks_success(heard.some_input)) return TaskState::skipped;
  if (takes_any && lacks_success(heard.after))
    return has(heard.after, kBad) ? TaskState::blocked : TaskState::skipped;
  if (heard.failure != 0 && !has(heard.failure, sign::kFailed))
    return has(heard.failure, sign::kBlocked) ? TaskState::blocked : TaskState::skipped;
  const bool is_called_for = heard.failure != 0 || heard.end != 0;
  return !is_called_for && lacks_success(heard.after | heard.input | heard.some_input) ? TaskState::skipped
                                                                                       : TaskState::running;
}

}  // namespace

void Heard::add(Ties ties, Signs signs) {
  const Signs felt = has(ties, tie::kExcused) && has(signs, kBad) ? sign::kSkipped | sign::kExcused : signs;
  if (has(ties, tie::kAfter)) after |= felt;
  if (has(ties, tie::kInput)) input |= felt;
  if (has(ties, tie::kHead)) input |= felt & ~sign::kSucceeded;
  if (has(ties, tie::kSomeInput)) some_input |= felt;
  if (has(ties, tie::kPart)) part |= felt;
  if (has(ties, tie::kFailure)) failure |= signs;
  if (has(ties, tie::kEnd)) end |= signs;
}

void Heard::add(const Heard& more) {
  for (Signs Heard::* const kind :
       {&Heard::after, &Heard::input, &Heard::some_input, &Heard::failure, &Heard::end, &Heard::part})
    this->*kind |= more.*kind;
}

Signs signs_of(TaskState state, bool recovers, const Heard& heard) {
  if (state == TaskState::succeeded) return sign::kSucceeded;
  if (state == TaskState::failed) return sign::kFailed;
  if (state != TaskState::skipped) return sign::kBlocked;
  return recovers && has(heard.failure, sign::kFailed) ? sign::kFailed : sign::kSkipped;
}

TaskState passage(const Heard& heard, bool takes_any, Awaited awaited) {
  if (has(heard.input | (heard.part == 0 ? heard.some_input : 0) | (takes_any ? 0 : heard.after), kBad))
    return TaskState::blocked;
  if (awaited.firm || (awaited.loose && !(takes_any && has(heard.after, sign::kSucceeded))))
    return TaskState::pending;
  return passage_once_all_is_heard(heard, takes_any);
}

}  // namespace weft
