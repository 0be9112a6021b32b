#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::client {

/// A recipe that has not been parsed.
struct RecipeFile {
  /// For messages.
  std::string source;
  std::string text;
};

/// This machine's NAME.yaml: the user's, in $XDG_CONFIG_HOME/weft/recipes, else the one in `site_folder`.
std::optional<RecipeFile> find_recipe_here(const std::string& name,
                                           const std::filesystem::path& site_folder = {});

}  // namespace weft::client
