#include "runtime/attempt/attempt_ended.hpp"

#include "weft/base/input_error.hpp"

namespace weft {

Outcome outcome_of(const AttemptEnded& ended) {
  if (const auto outcome = outcome_numbered(ended.outcome())) return *outcome;
  throw InputError("an attempt has the unknown outcome " + std::to_string(ended.outcome()));
}

void set_outcome(AttemptEnded& ended, Outcome outcome, std::string cause) {
  ended.set_outcome(static_cast<std::uint32_t>(outcome));
  ended.set_cause(std::move(cause));
}

AttemptResult result_of(const AttemptEnded& ended, Seconds time_zero, Seconds start, Seconds end) {
  AttemptResult result{.outcome = outcome_of(ended),
                       .start = ended.has_start() ? time_zero + Seconds(ended.start()) : start,
                       .end = ended.has_end() ? time_zero + Seconds(ended.end()) : end,
                       .cause = ended.cause(),
                       .output_tail = ended.output_tail(),
                       .command = ended.command(),
                       .notes = {ended.notes().begin(), ended.notes().end()},
                       .log_start = ended.log_start(),
                       .cpu_time = Seconds(ended.cpu_seconds()),
                       .peak_memory = {ended.peak_memory_bytes()},
                       .memory = {ended.memory_bytes()},
                       .hindered = Seconds(ended.hindered_seconds()),
                       .setup_time = Seconds(ended.setup_seconds()),
                       .has_new_checkpoint = ended.has_new_checkpoint()};
  if (ended.has_exit_code()) result.exit_code = ended.exit_code();
  if (ended.has_log_end()) result.log_end = ended.log_end();
  for (const std::int64_t size : ended.output_sizes()) result.output_sizes.push_back({size});
  return result;
}

}  // namespace weft
