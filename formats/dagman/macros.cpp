#include "formats/dagman/macros.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/workflow/variables.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {
namespace {

/// This encloses a shell expression, which is written in hexadecimal.
constexpr char kShellMark = '\x01';

}  // namespace

void Macros::define(std::string_view name, std::string value) {
  const std::string key = in_lower_case(name);
  const std::string reference = "$(" + key + ")";
  // As in job = "$(JOB).x", a value may use the one that it replaces.
  for (std::size_t at = 0; (at = in_lower_case(value).rfind(reference, at - 1)) != std::string::npos;) {
    value.replace(at, reference.size(), values_[key]);
    if (value.size() > limits::kArgumentBytes) throw InputError("a macro refers to itself, or is too long");
    if (at == 0) break;
  }
  values_[key] = std::move(value);
}

std::string Macros::value(std::string_view name) const { return expand(fmt::format("$({})", name)); }

std::vector<std::string> Macros::names() const {
  const auto keys = std::views::keys(values_);
  return {keys.begin(), keys.end()};
}

std::string Macros::value_of(std::string_view function, std::string_view argument) const {
  if (function == "$") {
    const std::size_t colon = argument.find(':');
    const std::string name = in_lower_case(argument.substr(0, colon));
    const auto known = values_.find(name.starts_with("my.") ? "+" + name.substr(3) : name);
    if (known != values_.end()) return known->second;
    return colon == std::string_view::npos ? "" : std::string(argument.substr(colon + 1));
  }
  if (function == "$ENV" && is_variable_name(argument)) return for_shell(fmt::format(R"("${}")", argument));
  if (function == "$$" && argument.starts_with('[') && argument.ends_with(']')) {
    const auto known = values_.find("+" + in_lower_case(argument.substr(1, argument.size() - 2)));
    if (known != values_.end()) {
      std::string literal = known->second;
      std::erase(literal, '"');
      return literal;
    }
  }
  throw InputError(fmt::format("{}({}) is not supported", function, one_line(std::string(argument))));
}

/// It works from the right, so that the innermost macro is expanded first.
std::string Macros::expand(std::string text) const {
  constexpr int kMostExpansions = 1000;
  const auto is_in_function = [](unsigned char letter) { return std::isalpha(letter) != 0 || letter == '_'; };
  int expansions = 0;
  for (std::size_t open = text.rfind('('); open != std::string::npos && open > 0;
       open = text.rfind('(', open - 1)) {
    std::size_t start = open;
    while (start > 0 && is_in_function(text[start - 1])) --start;
    if (start == 0 || text[start - 1] != '$') continue;
    start -= start > 1 && text[start - 2] == '$' ? 2 : 1;
    const std::size_t close = text.find(')', open);
    if (close == std::string::npos) continue;
    const std::string_view whole = text;
    const std::string value =
        value_of(whole.substr(start, open - start), whole.substr(open + 1, close - open - 1));
    text.replace(start, close + 1 - start, value);
    if (++expansions > kMostExpansions || text.size() > limits::kArgumentBytes)
      throw InputError("a macro refers to itself, or is too long");
    open = std::max<std::size_t>(start + value.size(), 1);
  }
  return text;
}

std::string Macros::for_shell(std::string_view expression) {
  return fmt::format("{0}{1:02x}{0}", kShellMark, fmt::join(expression, ""));
}

bool Macros::is_plain(std::string_view expanded) {
  return expanded.find(kShellMark) == std::string_view::npos;
}

std::string Macros::as_shell_word(std::string_view expanded) {
  std::string word = expanded.empty() ? "''" : "";
  for (bool is_marked = false; !expanded.empty(); is_marked = !is_marked) {
    const std::string_view part = expanded.substr(0, expanded.find(kShellMark));
    expanded.remove_prefix(std::min(part.size() + 1, expanded.size()));
    if (!is_marked && !part.empty()) word += shell_quote(part);
    for (std::size_t digit = 0; is_marked && digit + 1 < part.size(); digit += 2) {
      int letter = 0;
      std::from_chars(&part[digit], &part[digit] + 2, letter, 16);
      word += static_cast<char>(letter);
    }
  }
  return word;
}

}  // namespace weft::formats
