#pragma once

#include <algorithm>
#include <ranges>

#include "weft/formats/formats.hpp"

namespace weft {

using ResourceLimits = std::map<std::string, std::int64_t>;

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
  std::shared_ptr<const WorkflowSettings> settings;
  /// The totals under the key `resources` in the workflows around it.
  ResourceLimits resource_limits;
  /// If this is set, it reads the sub-workflow in place of the YAML reader.
  std::function<Workflow(const std::shared_ptr<const Origin>&, const ExpansionInput&)> read_part;
  /// The variables of the task that read it.
  Variables inherited;
  /// What the names of its tasks and steps start with.
  std::string task_prefix;
  std::string step_prefix;
  /// How many workflows it lies within.
  int depth = 0;

  /// Gives the text that a batch script has for this run.
  std::string read_script(const std::string& path) const {
    const auto saved = settings->scripts.find((folder / path).lexically_normal());
    return saved == settings->scripts.end() ? read_input(folder / path) : saved->second;
  }
  /// Looks up a parameter of the run, or a variable of the task around a sub-workflow.
  std::optional<std::string> parameter(const std::string& name) const {
    for (const Variables* variables : {&inherited, &settings->parameters}) {
      const auto own =
          std::ranges::find(std::views::reverse(*variables), name, &Variables::value_type::first);
      if (own != variables->rend()) return own->second;
    }
    return std::nullopt;
  }
  /// Looks up a variable that one of its paths uses.
  std::optional<std::string> variable(const std::string& name) const {
    if (auto value = parameter(name)) return value;
    return name.starts_with("WEFT_") ? std::nullopt : environment(name);
  }
};

}  // namespace weft
