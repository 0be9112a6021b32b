#include "weft/model/states.hpp"

#include <algorithm>
#include <array>

namespace weft {

bool is_failure(Outcome outcome) {
  constexpr std::array kBlameless{Outcome::success,  Outcome::stopped, Outcome::lost_node,
                                  Outcome::declined, Outcome::again,   Outcome::has_read};
  return std::ranges::count(kBlameless, outcome) == 0;
}

std::string_view to_text(Outcome outcome) {
  constexpr std::array kNames{"success",        "exit_status",     "signal",       "timeout",
                              "missing_output", "could_not_start", "stopped",      "lost_node",
                              "missing_input",  "out_of_memory",   "declined",     "again",
                              "out_of_turns",   "has_read",        "bad_workflow", "refused"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

std::string_view to_text(TaskState state) {
  constexpr std::array kNames{"pending", "running", "succeeded", "failed", "blocked", "cancelled", "skipped"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::string_view to_text(RunState state) {
  constexpr std::array kNames{"pending", "running", "succeeded", "failed", "cancelled", "interrupted"};
  return kNames.at(static_cast<std::size_t>(state));
}

}  // namespace weft
