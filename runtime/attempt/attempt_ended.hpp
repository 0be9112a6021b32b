#pragma once

#include "runtime/attempt/attempt_ended.pb.h"
#include "weft/model/attempt_result.hpp"

namespace weft {

/// Throws an InputError if the message holds a number that is no outcome.
Outcome outcome_of(const AttemptEnded& ended);
/// Sets the outcome, with its cause in words.
void set_outcome(AttemptEnded& ended, Outcome outcome, std::string cause = "");

/// The message's times count from `time_zero`. If it has none, the result gets `start` and `end`.
AttemptResult result_of(const AttemptEnded& ended, Seconds time_zero, Seconds start, Seconds end);

}  // namespace weft
