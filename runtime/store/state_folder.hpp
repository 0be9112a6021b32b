#pragma once

#include <filesystem>

#include "weft/os/host.hpp"

namespace weft {

/// $XDG_STATE_HOME, with its standard default.
inline std::filesystem::path state_home() {
  const std::filesystem::path chosen = os::variable("XDG_STATE_HOME").value_or("");
  return chosen.is_absolute() ? chosen
                              : std::filesystem::path(os::variable("HOME").value_or("/")) / ".local/state";
}

/// Where weft keeps what it learns.
inline std::filesystem::path state_folder() { return state_home() / "weft"; }

}  // namespace weft
