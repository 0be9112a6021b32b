#include "weft/tasks/progress.hpp"

#include <array>

namespace weft::client {

std::string_view to_text(State state) {
  constexpr std::array kWords{"sending",   "queued",          "running", "partial_results",
                              "succeeded", "partial_failure", "failed",  "cancelled"};
  return kWords.at(static_cast<std::size_t>(state));
}

}  // namespace weft::client
