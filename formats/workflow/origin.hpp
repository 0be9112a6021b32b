#pragma once

#include <algorithm>

#include "weft/formats/formats.hpp"

namespace weft {

struct Origin {
  std::shared_ptr<const std::string> text;
  /// Its name in messages.
  std::string source;
  /// Absolute: that of its own paths, and that of the outermost workflow.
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

  /// For its paths.
  std::optional<std::string> variable(const std::string& name) const {
    const auto own = std::ranges::find(inherited, name, &Variables::value_type::first);
    if (own != inherited.end()) return own->second;
    return name.starts_with("WEFT_") ? std::nullopt : environment(name);
  }
};

}  // namespace weft
