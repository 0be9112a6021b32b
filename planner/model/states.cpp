#include "weft/model/states.hpp"

#include <array>

namespace weft {

std::string_view to_text(TaskState state) {
  constexpr std::array kNames{"pending", "running", "succeeded", "failed", "blocked", "cancelled"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::string_view to_text(RunState state) {
  constexpr std::array kNames{"pending", "running", "succeeded", "failed", "cancelled", "interrupted"};
  return kNames.at(static_cast<std::size_t>(state));
}

}  // namespace weft
