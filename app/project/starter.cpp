#include "app/project/starter.hpp"

#include <array>

#include <fcntl.h>
#include <fmt/format.h>

#include "app/project/starter_texts.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

std::vector<std::string> write_starter_project(const os::Path& folder) {
  constexpr auto kFiles =
      std::to_array<std::pair<const char*, const char*>>({{"flow.yaml", kStarterFlow},
                                                          {"samples.csv", kStarterSamples},
                                                          {"data/warp.txt", kStarterWarp},
                                                          {"data/weft.txt", kStarterWeft}});
  for (const auto& [name, text] : kFiles) {
    if (std::filesystem::exists(std::filesystem::symlink_status(folder / name)))
      throw InputError(fmt::format("{} exists already; name a new folder, as in weft init study",
                                   (folder / name).native()));
  }
  std::error_code error;
  std::filesystem::create_directories(folder / "data", error);
  if (error)
    throw InputError(
        fmt::format("cannot make the folder {}: {}", (folder / "data").native(), error.message()));
  std::vector<std::string> names;
  for (const auto& [name, text] : kFiles) {
    os::write_all(os::open_file(folder / name, O_WRONLY | O_CREAT | O_EXCL).get(), text, name);
    names.emplace_back(name);
  }
  return names;
}

}  // namespace weft::app
