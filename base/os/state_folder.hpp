#pragma once

#include <filesystem>

#include "base/os/host.hpp"

namespace weft {

/// Gives the folder that an XDG variable names, or else its standard place in the home folder.
inline std::filesystem::path xdg_home(const std::string& variable, const std::filesystem::path& standard) {
  const std::filesystem::path chosen = os::variable(variable).value_or("");
  return chosen.is_absolute() ? chosen : os::variable("HOME").value_or("/") / standard;
}

inline std::filesystem::path state_home() { return xdg_home("XDG_STATE_HOME", ".local/state"); }

/// The folder for what weft stores between runs.
inline std::filesystem::path state_folder() { return state_home() / "weft"; }
/// The folder for the user's settings.
inline std::filesystem::path config_folder() { return xdg_home("XDG_CONFIG_HOME", ".config") / "weft"; }

}  // namespace weft
