#pragma once

#include <string>

#include "formats/syntax/yaml_value.hpp"
#include "formats/workflow/sweep.hpp"
#include "weft/formats/formats.hpp"
#include "weft/model/workflow.hpp"

namespace weft::formats {

/// The length of the shell variable's name at the front of `text`.
std::size_t name_length(std::string_view text);
bool is_variable_name(std::string_view name);

/// Accepts a name that a shell can read, and that weft does not set itself.
std::string read_variable_name(const YamlValue& key);
/// Accepts text that is short enough to be a program's argument or variable.
std::string read_argument(const YamlValue& value);

/// The names that follow a `$` anywhere in the text.
Mentions variables_in(std::string_view text);

/// The variables that one task's paths may use, nearest first.
struct Scope {
  const Task* task;
  const Step* step;
  const Environment* environment;
  /// If the sweep is open, each of its variables expands to a pattern that fits all its values.
  const Sweep* sweep = nullptr;
  /// These only serve to suggest a name, as the environment has their values.
  const Variables* parameters = nullptr;

  /// Replaces `$name` and `${name}`; `$$` is a dollar sign. `$WEFT_LOCAL` stays, as only the node knows it.
  std::string expand(const YamlValue& typed) const;
  /// Expands a pattern, and escapes the wildcards and braces that come from a variable's value.
  std::string expand_pattern(const YamlValue& typed) const;
  /// Whether the text would differ between the members of an open sweep.
  bool varies(const YamlValue& typed) const;
};

/// Doubles each `$`, so that the text expands to itself.
std::string with_plain_dollars(std::string_view text);

}  // namespace weft::formats
