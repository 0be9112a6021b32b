#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace weft {

/// A placeholder for a part of a word that is not known until the command runs, such as the output of
/// `$(date)`.
inline constexpr char kUnknownText = '\x01';

/// A word of a command that may be a path.
struct NamedPath {
  enum class Use : std::uint8_t {
    unknown,
    /// The command cannot change it, as with `< file` or `cat file`.
    read,
    /// The command only checks for it, as with `test -e file`.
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
  /// A process may use it after the command ends: it comes before an `&` with no later `wait`, or in a
  /// `>(...)`.
  bool is_in_background = false;
  /// At least one of its uses is `tested`.
  bool is_tested = false;

  bool is_known() const { return path.find(kUnknownText) == std::string::npos; }
  bool is_changed() const { return use == Use::written || use == Use::appended || use == Use::removed; }
};

/// The paths and variables that the text of one command or script mentions.
struct Names {
  /// They are in the order of the text.
  std::vector<NamedPath> paths;
  /// The variables that it reads from its environment.
  std::vector<std::string> variables;
  /// The variables that it does arithmetic with.
  std::vector<std::string> numbers;
};

/// Gives a variable's value, or nothing if it is not set.
using VariableLookup = std::function<std::optional<std::string>(const std::string&)>;

}  // namespace weft
