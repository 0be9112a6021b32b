#include "formats/syntax/yaml_value.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/suggest.hpp"
#include "formats/syntax/document_builder.hpp"
#include "formats/syntax/name_index.hpp"

namespace weft::formats {

YamlEntry YamlValue::entry_at(std::uint32_t position) const {
  const YamlValue key = child(position);
  return {key, {*document_, child(position + 1).index_, key.index_}};
}

std::string_view YamlValue::label() const {
  const YamlDocument::Item& key = document_->items[key_];
  return key_ == 0 ? "the file" : std::string_view(document_->text).substr(key.first, key.count);
}

std::string_view YamlValue::text() const {
  const YamlDocument::Item& scalar = item();
  if (scalar.kind != YamlDocument::Kind::scalar) {
    throw error(fmt::format("{}: expected one value, found a {}; if it is text, put quotes around it",
                            label(), is_map() ? "map" : "list"));
  }
  return std::string_view(document_->text).substr(scalar.first, scalar.count);
}

std::vector<YamlValue> YamlValue::items() const {
  if (is_map()) throw error(fmt::format("{}: expected a list, as in [a, b], found a map", label()));
  if (is_empty()) return {};
  if (!is_list()) return {*this};
  std::vector<YamlValue> all;
  all.reserve(item().count);
  for (std::uint32_t position = 0; position < item().count; ++position) all.push_back(child(position));
  return all;
}

std::optional<YamlValue> YamlValue::find(std::string_view key) const {
  if (!is_map()) throw error(fmt::format("{}: expected a map with '{}'", label(), key));
  for (std::uint32_t position = 0; position < item().count; position += 2) {
    const auto [name, value] = entry_at(position);
    if (name.text() != key) continue;
    return value.is_empty() ? std::nullopt : std::optional(value);
  }
  return std::nullopt;
}

// NOLINTNEXTLINE(misc-no-recursion): merges nest no deeper than limits::kNesting.
std::vector<YamlEntry> YamlValue::entries(std::string_view noun) const {
  if (is_empty()) return {};
  if (!is_map()) {
    throw error(fmt::format("{}: expected lines of the form 'name: value', found {}", label(),
                            is_list() ? "a list" : "text"));
  }
  std::vector<YamlEntry> all;
  std::vector<YamlValue> merged;
  all.reserve(item().count / 2);
  NameIndex<std::uint32_t> positions([&](std::uint32_t position) { return all[position].key.text(); });
  const auto add_unless_known = [&](const YamlEntry& entry) {
    const auto first = positions.find(entry.key.text());
    if (first) return first;
    all.push_back(entry);
    positions.add(static_cast<std::uint32_t>(all.size() - 1));
    return first;
  };
  for (std::uint32_t position = 0; position < item().count; position += 2) {
    const auto [key, value] = entry_at(position);
    if (key.text() == "<<" && !key.is_quoted()) {
      std::ranges::copy(value.is_list() ? value.items() : std::vector{value}, std::back_inserter(merged));
    } else if (const auto first = add_unless_known({key, value})) {
      throw key.error(fmt::format("{} '{}' is repeated; the first is on line {}", noun, key.text(),
                                  all[*first].key.line()));
    }
  }
  for (const YamlValue& map : merged) std::ranges::for_each(map.entries(noun), add_unless_known);
  return all;
}

std::vector<YamlValue> YamlValue::scalars() const {
  std::vector<YamlValue> all;
  if (!is_map()) all = items();
  for (const YamlEntry& entry : is_map() ? entries() : std::vector<YamlEntry>()) all.push_back(entry.value);
  std::erase_if(all, [](const YamlValue& value) { return value.is_map() || value.is_list(); });
  return all;
}

YamlDocument YamlValue::rewritten(const std::function<std::string(const YamlValue&)>& rewrite) const {
  DocumentBuilder builder(document_->source);
  builder.set_line(line());
  builder.open(YamlDocument::Kind::map);
  builder.add_scalar(label(), false);
  if (is_map() || is_list()) builder.open(item().kind);
  for (const YamlEntry& entry : is_map() ? entries() : std::vector<YamlEntry>()) {
    builder.add_scalar(entry.key.text(), true);
    builder.add_scalar(rewrite(entry.value), false);
  }
  for (const YamlValue& value : is_map() ? std::vector<YamlValue>() : items())
    builder.add_scalar(rewrite(value), false);
  if (is_map() || is_list()) builder.close();
  builder.close();
  return std::move(builder).finish();
}

YamlFields::YamlFields(const YamlValue& map, const std::vector<std::string_view>& known)
    : entries_(map.entries()) {
  Mistakes mistakes;
  names_.reserve(entries_.size());
  for (const YamlEntry& entry : entries_) {
    const std::string_view name = entry.key.text();
    names_.push_back(name);
    if (std::ranges::find(known, name) != known.end()) continue;
    mistakes.add(
        entry.key.error(fmt::format("unknown key '{}'{}", name, suggestion_or_choices(name, known))));
  }
  mistakes.throw_if_any();
}

std::optional<YamlValue> YamlFields::operator[](std::string_view key) const {
  const auto found = std::ranges::find(names_, key);
  return found == names_.end() ? std::nullopt : std::optional(entries_[found - names_.begin()].value);
}

}  // namespace weft::formats
