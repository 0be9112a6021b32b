#include "weft/tasks/recipe_file.hpp"

#include "base/os/state_folder.hpp"
#include "weft/formats/formats.hpp"

namespace weft::client {

std::optional<RecipeFile> find_recipe_here(const std::string& name,
                                           const std::filesystem::path& site_folder) {
  if (name.find('/') != std::string::npos) return std::nullopt;
  for (const std::filesystem::path& folder : {config_folder() / "recipes", site_folder}) {
    for (const char* extension : {".yaml", ".yml"}) {
      const std::filesystem::path file = folder / (name + extension);
      std::error_code unreadable;
      if (!folder.empty() && std::filesystem::exists(file, unreadable))
        return RecipeFile{file, read_input(file)};
    }
  }
  return std::nullopt;
}

}  // namespace weft::client
