#include "weft/formats/yaml_value.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "weft/model/suggest.hpp"

namespace weft {

std::string_view YamlValue::text() const {
  if (is_map() || is_list()) {
    throw error(fmt::format("{}: expected one value, found a {}; if it is text, put quotes around it", label_,
                            is_map() ? "map" : "list"));
  }
  return std::string_view(document_->text).substr(item().first, item().count);
}

std::vector<YamlValue> YamlValue::items() const {
  if (is_map()) throw error(fmt::format("{}: expected a list, as in [a, b], found a map", label_));
  if (is_empty()) return {};
  if (!is_list()) return {*this};
  std::vector<YamlValue> all;
  all.reserve(item().count);
  for (std::uint32_t position = 0; position < item().count; ++position)
    all.push_back(child(position, label_));
  return all;
}

std::optional<YamlValue> YamlValue::find(std::string_view key) const {
  if (!is_map()) throw error(fmt::format("{}: expected a map with '{}'", label_, key));
  for (std::uint32_t position = 0; position < item().count; position += 2) {
    const std::string_view name = child(position, label_).text();
    if (name != key) continue;
    const YamlValue value = child(position + 1, name);
    return value.is_empty() ? std::nullopt : std::optional(value);
  }
  return std::nullopt;
}

// NOLINTNEXTLINE(misc-no-recursion): merges nest no deeper than limits::kNesting.
std::vector<YamlEntry> YamlValue::entries(std::string_view noun) const {
  if (is_empty()) return {};
  if (!is_map()) {
    throw error(fmt::format("{}: expected lines of the form 'name: value', found {}", label_,
                            is_list() ? "a list" : "text"));
  }
  std::vector<YamlEntry> all;
  std::vector<YamlValue> merged;
  std::unordered_map<std::string_view, int> first_line;
  for (std::uint32_t position = 0; position < item().count; position += 2) {
    const YamlValue key = child(position, label_);
    const YamlValue value = child(position + 1, key.text());
    if (const auto [first, is_new] = first_line.emplace(key.text(), key.line()); !is_new) {
      throw key.error(
          fmt::format("{} '{}' is repeated; the first is on line {}", noun, key.text(), first->second));
    }
    if (key.text() == "<<" && !key.is_quoted()) {
      merged = value.is_list() ? value.items() : std::vector{value};
    } else {
      all.push_back({key, value});
    }
  }
  for (const YamlValue& map : merged) {
    for (const YamlEntry& entry : map.entries(noun)) {
      if (first_line.emplace(entry.key.text(), entry.key.line()).second) all.push_back(entry);
    }
  }
  return all;
}

YamlFields::YamlFields(const YamlValue& map, const std::vector<std::string_view>& known,
                       const std::vector<std::string_view>& unsupported)
    : entries_(map.entries()) {
  Mistakes mistakes;
  for (const YamlEntry& entry : entries_) {
    const std::string_view name = entry.key.text();
    if (std::ranges::count(known, name) > 0) continue;
    mistakes.add(
        entry.key.error(std::ranges::count(unsupported, name) > 0
                            ? fmt::format("'{}' is not supported by this version of weft", name)
                            : fmt::format("unknown key '{}'{}", name, suggestion_or_choices(name, known))));
  }
  mistakes.throw_if_any();
}

std::optional<YamlValue> YamlFields::operator[](std::string_view key) const {
  const auto found =
      std::ranges::find(entries_, key, [](const YamlEntry& entry) { return entry.key.text(); });
  return found == entries_.end() ? std::nullopt : std::optional(found->value);
}

}  // namespace weft
