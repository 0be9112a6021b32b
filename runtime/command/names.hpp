#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// Stands in a word for a part that is not known until the command runs, such as the output of `$(date)`.
inline constexpr char kUnknownText = '\x01';

/// A word of a command that may be a path.
struct NamedPath {
  enum class Use : std::uint8_t {
    unknown,
    /// The command cannot change it, as with `< file` or `cat file`.
    read,
    /// As in `test -e file`.
    tested,
    /// It is run or sourced.
    run,
    /// It has no slash, so the shell looks for it on the PATH.
    program,
    /// The command replaces or makes it, as with `> file` or `mkdir file`.
    written,
    appended,
    removed,
  };

  std::string path;
  Use use = Use::unknown;
  bool is_pattern = false;
  /// Its part of the command ends with `&` and no `wait` follows, or is a `>(...)`.
  bool is_in_background = false;
  /// Of all its uses together: one of them is `tested`.
  bool is_tested = false;

  bool is_known() const { return path.find(kUnknownText) == std::string::npos; }
  bool is_changed() const { return use == Use::written || use == Use::appended || use == Use::removed; }
};

/// What the text of a command or a script names.
struct Names {
  /// In the order of the text.
  std::vector<NamedPath> paths;
  /// Those that it takes from its environment.
  std::vector<std::string> variables;
  /// Those that it does arithmetic with.
  std::vector<std::string> numbers;
};

/// A variable's value, if it is set.
using VariableLookup = std::function<std::optional<std::string>(const std::string&)>;

}  // namespace weft
