#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Patterns of paths, as bash with globstar has them: `*`, `?`, `[...]`, `**` and `{a,b}`. A backslash makes
// the next character plain.
namespace weft {

/// Braces alone do not count, as they name paths whether those exist or not.
bool has_wildcards(std::string_view text);
/// Gives the part of a pattern before its first wildcard, brace or backslash.
std::string_view fixed_start_of(std::string_view pattern);
/// Gives a pattern that matches just this text.
std::string escape_pattern(std::string_view text);
std::string unescape_pattern(std::string_view pattern);

/// Expands `{a,b}` and `{1..3}`, and keeps the backslashes. Throws an InputError past limits::kAlternatives.
std::vector<std::string> expand_braces(const std::string& pattern);

struct MatchRules {
  /// A path also matches if it lies in a folder that does.
  bool takes_contents = false;
  /// Wildcards match a dot at the start of a name.
  bool takes_hidden = false;
};

bool matches_pattern(const std::string& pattern, const std::string& path, MatchRules rules = {});

/// Where `find_matches` looks. The empty path is the folder that relative patterns start from.
struct FolderTree {
  /// Gives the names in a folder. It may leave out those that do not start with the prefix.
  std::function<std::vector<std::string>(const std::string& folder, std::string_view prefix)> names_in;
  std::function<bool(const std::string& path)> exists;
  /// `**` does not follow symbolic links, as they may form a loop.
  std::function<bool(const std::string& path, bool follows_link)> is_folder;
};

/// Gives each match once, in byte order.
std::vector<std::string> find_matches(const std::string& pattern, const FolderTree& tree);

}  // namespace weft
