#pragma once

#include <algorithm>

#include "weft/formats/formats.hpp"

namespace weft {

/// The model declares this, so it is not in weft::formats.
struct Origin {
  std::shared_ptr<const std::string> text;
  /// The file's name in messages.
  std::string source;
  /// Both are absolute. The file's own paths are relative to `folder`, and `root` is the outermost workflow's
  /// folder.
  std::filesystem::path folder;
  std::filesystem::path root;
  Environment environment;
  /// The variables of the task that read it.
  Variables inherited;
  /// What the names of its tasks and steps start with.
  std::string task_prefix;
  std::string step_prefix;
  /// How many workflows it lies within.
  int depth = 0;

  /// Looks up a variable that one of its paths uses.
  std::optional<std::string> variable(const std::string& name) const {
    const auto own = std::ranges::find(inherited, name, &Variables::value_type::first);
    if (own != inherited.end()) return own->second;
    return name.starts_with("WEFT_") ? std::nullopt : environment(name);
  }
};

}  // namespace weft
