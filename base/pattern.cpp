#include "base/pattern.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <fnmatch.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "weft/base/input_error.hpp"

namespace weft {

namespace {

constexpr std::string_view kAnyDepth = "**";

[[noreturn]] void throw_too_many() {
  throw InputError(fmt::format("its braces are past the limit of {} alternatives", limits::kAlternatives));
}

std::optional<long> number_in(std::string_view text) {
  int value = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && rest == text.end() ? std::optional(value) : std::nullopt;
}

bool is_padded(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  return number.size() > 1 && number.starts_with('0');
}

/// Expands `1..3`, `08..10`, `0..9..3` or `a..c`. The list is empty for any other text.
std::vector<std::string> sequence_in(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {};
  const std::string_view from = text.substr(0, dots);
  const std::size_t step_dots = text.find("..", dots + 2);
  const std::string_view to = text.substr(0, step_dots).substr(dots + 2);
  const auto is_letter = [](std::string_view end) {
    return end.size() == 1 && std::isalpha(static_cast<unsigned char>(end.front())) != 0;
  };
  const bool are_letters = is_letter(from) && is_letter(to);
  const auto first = are_letters ? from.front() : number_in(from);
  const auto last = are_letters ? to.front() : number_in(to);
  const auto stride = step_dots == std::string_view::npos ? 1 : number_in(text.substr(step_dots + 2));
  if (!first || !last || !stride) return {};
  const long step = std::max(std::abs(*stride), 1L) * (*last < *first ? -1 : 1);
  const long count = ((*last - *first) / step) + 1;
  if (std::cmp_greater(count, limits::kAlternatives)) throw_too_many();
  const std::size_t width = is_padded(from) || is_padded(to) ? std::max(from.size(), to.size()) : 1;
  std::vector<std::string> values;
  for (long value = *first; std::ssize(values) < count; value += step)
    values.push_back(are_letters ? std::string(1, static_cast<char>(value))
                                 : fmt::format("{:0{}}", value, width));
  return values;
}

struct BraceGroup {
  std::size_t end = 0;
  /// This is empty if the braces are plain text, as they are without a comma or a sequence.
  std::vector<std::string> choices;
};

BraceGroup group_at(const std::string& text, std::size_t open) {
  BraceGroup group;
  std::size_t start = open + 1;
  int depth = 0;
  for (std::size_t next = open; next < text.size(); next += text[next] == '\\' ? 2 : 1) {
    if (text[next] == '{') ++depth;
    if (depth == 1 && (text[next] == ',' || text[next] == '}')) {
      group.choices.push_back(text.substr(start, next - start));
      start = next + 1;
    }
    if (text[next] != '}' || --depth > 0) continue;
    if (group.choices.size() == 1) group.choices = sequence_in(group.choices.front());
    group.end = next + 1;
    return group;
  }
  return {};
}

bool matches_name(const std::string& pattern, const std::string& name, bool takes_hidden) {
  return fnmatch(pattern.c_str(), name.c_str(), takes_hidden ? 0 : FNM_PERIOD) == 0;
}

bool matches_at_any_depth(const std::string& pattern, const std::string& path, MatchRules rules) {
  if (pattern.starts_with('/') != path.starts_with('/')) return false;
  const std::vector<std::string> names = split(path, '/');
  // Whether the parts so far match that many names.
  std::vector<bool> reaches(names.size() + 1);
  reaches[0] = true;
  // A last ** stands for what is inside a folder, and so for one name at least.
  for (const std::string& part : split(pattern.ends_with("/**") ? pattern + "/*" : pattern, '/')) {
    std::vector<bool> next = part == kAnyDepth ? reaches : std::vector<bool>(reaches.size());
    for (std::size_t count = 0; count < names.size(); ++count) {
      const bool may_go_on = part == kAnyDepth ? next[count] : reaches[count];
      if (may_go_on && matches_name(part, names[count], rules.takes_hidden)) next[count + 1] = true;
    }
    reaches = std::move(next);
  }
  return reaches.back() || (rules.takes_contents && std::count(reaches.begin() + 1, reaches.end(), true) > 0);
}

std::string joined(const std::string& folder, std::string_view name) {
  return std::string(folder).append(folder.empty() || folder.ends_with('/') ? "" : "/").append(name);
}

/// Adds the folders below this one, or with `takes_files` all that is below it.
void add_descendants(const std::string& top, bool takes_files, const FolderTree& tree,
                     std::vector<std::string>& found) {
  for (std::vector<std::string> folders{top}; !folders.empty();) {
    const std::string folder = std::move(folders.back());
    folders.pop_back();
    for (const std::string& name : tree.names_in(folder, "")) {
      if (name.starts_with('.')) continue;
      const std::string path = joined(folder, name);
      if (takes_files || tree.is_folder(path, true)) found.push_back(path);
      if (tree.is_folder(path, false)) folders.push_back(path);
    }
  }
}

void add_matches_of_part(const std::string& folder, const std::string& part, bool is_last,
                         const FolderTree& tree, std::vector<std::string>& found) {
  if (part == kAnyDepth) {
    if (!is_last) found.push_back(folder);
    return add_descendants(folder, is_last, tree, found);
  }
  if (!has_wildcards(part)) {
    std::string path = joined(folder, unescape_pattern(part));
    if (!is_last || tree.exists(path)) found.push_back(std::move(path));
    return;
  }
  for (const std::string& name : tree.names_in(folder, fixed_start_of(part))) {
    if (matches_name(part, name, false)) found.push_back(joined(folder, name));
  }
}

}  // namespace

bool has_wildcards(std::string_view text) {
  for (std::size_t next = 0; next < text.size(); next += text[next] == '\\' ? 2 : 1) {
    if (text[next] == '*' || text[next] == '?' || text[next] == '[') return true;
  }
  return false;
}

std::string_view fixed_start_of(std::string_view pattern) {
  return pattern.substr(0, pattern.find_first_of("*?[{\\"));
}

std::string escape_pattern(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    if (std::string_view("*?[{},\\").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

std::string unescape_pattern(std::string_view pattern) {
  std::string text;
  for (std::size_t next = 0; next < pattern.size(); ++next)
    text += pattern[pattern[next] == '\\' && next + 1 < pattern.size() ? ++next : next];
  return text;
}

std::vector<std::string> expand_braces(const std::string& pattern) {
  std::vector<std::string> expanded;
  for (std::vector<std::string> open{pattern}; !open.empty();) {
    std::string text = std::move(open.back());
    open.pop_back();
    BraceGroup group;
    std::size_t start = 0;
    for (; start < text.size(); start += text[start] == '\\' ? 2 : 1) {
      if (text[start] == '{') group = group_at(text, start);
      if (!group.choices.empty()) break;
    }
    for (const std::string& choice : std::views::reverse(group.choices))
      open.push_back(text.substr(0, start).append(choice).append(text, group.end));
    if (group.choices.empty()) expanded.push_back(std::move(text));
    if (open.size() + expanded.size() > limits::kAlternatives) throw_too_many();
  }
  return expanded;
}

bool matches_pattern(const std::string& pattern, const std::string& path, MatchRules rules) {
  const auto matches = [&](const std::string& one) {
    if (one.find(kAnyDepth) != std::string::npos) return matches_at_any_depth(one, path, rules);
    const int flags = (rules.takes_contents ? FNM_LEADING_DIR : 0) | (rules.takes_hidden ? 0 : FNM_PERIOD);
    return fnmatch(one.c_str(), path.c_str(), FNM_PATHNAME | flags) == 0;
  };
  if (pattern.find('{') == std::string::npos) return matches(pattern);
  return path.starts_with(fixed_start_of(pattern)) && std::ranges::any_of(expand_braces(pattern), matches);
}

std::vector<std::string> find_matches(const std::string& pattern, const FolderTree& tree) {
  std::vector<std::string> all;
  for (const std::string& one : expand_braces(pattern)) {
    const std::vector<std::string> parts = split(one, '/');
    std::vector<std::string> found{one.starts_with('/') ? "/" : ""};
    for (const std::string& part : parts) {
      for (const std::string& folder : std::exchange(found, {}))
        add_matches_of_part(folder, part, &part == &parts.back(), tree, found);
    }
    for (std::string& path : found) {
      if (!path.empty() && (!one.ends_with('/') || tree.is_folder(path, true)))
        all.push_back(std::move(path));
    }
  }
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

}  // namespace weft
