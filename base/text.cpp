#include "base/text.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

namespace weft {

namespace {

/// Gives the bytes of the control character at the front of the text, or zero. U+0080 to U+009F take two.
std::size_t control_size(std::string_view text) {
  const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(text[index]); };
  if (byte(0) < 0x20 || byte(0) == 0x7F) return 1;
  return byte(0) == 0xC2 && text.size() > 1 && byte(1) >= 0x80 && byte(1) <= 0x9F ? 2 : 0;
}

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(separator));
    if (!part.empty()) parts.emplace_back(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return parts;
}

std::string one_line(std::string text) {
  for (std::size_t next = 0; next < text.size(); ++next) {
    if (const std::size_t size = control_size(std::string_view(text).substr(next)); size > 0)
      text.replace(next, size, "_");
  }
  return text;
}

std::string escape_controls(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const bool is_layout = text.front() == '\n' || text.front() == '\t' || text.starts_with("\r\n");
    const std::size_t size = is_layout ? 0 : control_size(text);
    if (size == 0) shown += text.front();
    if (size > 0) shown += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[size - 1]));
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return shown;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string fill_macros(std::string_view text,
                        const std::vector<std::pair<std::string, std::string>>& macros) {
  std::string filled;
  for (std::size_t start = 0; (start = text.find("$(")) != std::string_view::npos;) {
    filled += text.substr(0, start);
    text.remove_prefix(start + 2);
    const auto macro =
        std::ranges::find_if(macros, [&](const auto& one) { return text.starts_with(one.first + ')'); });
    filled += macro == macros.end() ? "$(" : macro->second;
    if (macro != macros.end()) text.remove_prefix(macro->first.size() + 1);
  }
  return filled.append(text);
}

std::string shell_quote(std::string_view text) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-./:,@+").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace weft
