#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/syntax/yaml_document.hpp"
#include "weft/base/input_error.hpp"

namespace weft::formats {

struct YamlEntry;

/// A place in a YamlDocument, which must outlive it. Asking for the wrong shape throws a FileError.
class YamlValue {
 public:
  static YamlValue root(const YamlDocument& document) { return {document, 0, 0}; }

  int line() const { return item().line; }
  bool is_list() const { return item().kind == YamlDocument::Kind::list; }
  bool is_map() const { return item().kind == YamlDocument::Kind::map; }
  bool is_quoted() const { return item().quoted; }
  bool is_cut() const { return item().is_cut; }
  /// Whether its key has nothing after it.
  bool is_empty() const { return !is_list() && !is_map() && !is_quoted() && item().count == 0; }

  std::string_view text() const;
  /// A lone value counts as a list of one.
  std::vector<YamlValue> items() const;
  /// Returns a map's entries in the file's order, with `<<` merged. `noun` names a repeated key in the
  /// message.
  std::vector<YamlEntry> entries(std::string_view noun = "key") const;

  /// A map's value for the key, unless it has none or an empty one. It does not follow `<<`.
  std::optional<YamlValue> find(std::string_view key) const;

  /// Gives the scalar itself, or the items of a list or the values of a map.
  std::vector<YamlValue> scalars() const;
  /// Gives a document with one entry: this value under its key, with `rewrite` applied to each of its
  /// `scalars`.
  YamlDocument rewritten(const std::function<std::string(const YamlValue&)>& rewrite) const;

  /// The key that this value is under, for messages.
  std::string_view label() const;
  FileError error(std::string_view what) const { return {document_->source, line(), what}; }

  /// Applies `parse` to the text, and gives its InputError this place.
  template <class Parse>
  auto as(Parse parse) const {
    const std::string_view typed = text();
    try {
      return parse(typed);
    } catch (const InputError& mistake) {
      throw error(std::string(label()) + ": " + mistake.what());
    }
  }

 private:
  YamlValue(const YamlDocument& document, std::uint32_t index, std::uint32_t key)
      : document_(&document), index_(index), key_(key) {}
  const YamlDocument::Item& item() const { return document_->items[index_]; }
  YamlValue child(std::uint32_t position) const {
    return {*document_, document_->children[item().first + position], key_};
  }
  YamlEntry entry_at(std::uint32_t position) const;

  const YamlDocument* document_;
  std::uint32_t index_;
  /// The item of the key that it is under, or 0 if there is none.
  std::uint32_t key_;
};

struct YamlEntry {
  YamlValue key;
  YamlValue value;
};

/// A map whose keys come from a fixed set.
class YamlFields {
 public:
  /// Throws for an unknown key, with the nearest match.
  YamlFields(const YamlValue& map, const std::vector<std::string_view>& known);

  std::optional<YamlValue> operator[](std::string_view key) const;

 private:
  std::vector<YamlEntry> entries_;
  /// Each task looks up every key that there is, so their texts are at hand.
  std::vector<std::string_view> names_;
};

}  // namespace weft::formats
