#include "weft/model/states.hpp"

#include <array>

namespace weft {

std::string_view to_text(Outcome outcome) {
  constexpr std::array kNames{"success",        "exit_status",     "signal",  "timeout",
                              "missing_output", "could_not_start", "stopped", "lost_node",
                              "missing_input",  "out_of_memory"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

std::string_view to_text(TaskState state) {
  constexpr std::array kNames{"pending", "running", "succeeded", "failed", "blocked", "cancelled"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::string_view to_text(RunState state) {
  constexpr std::array kNames{"pending", "running", "succeeded", "failed", "cancelled", "interrupted"};
  return kNames.at(static_cast<std::size_t>(state));
}

}  // namespace weft
