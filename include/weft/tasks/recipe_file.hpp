#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::client {

/// A recipe that has not been parsed.
struct RecipeFile {
  /// Where it came from, for messages.
  std::string source;
  std::string text;
};

/// Looks for NAME.yaml on this machine: first in $XDG_CONFIG_HOME/weft/recipes, and then in `site_folder`.
std::optional<RecipeFile> find_recipe_here(const std::string& name,
                                           const std::filesystem::path& site_folder = {});

}  // namespace weft::client
