#pragma once

#include <string_view>
#include <vector>

#include "formats/workflow/keys.hpp"

namespace weft::formats {

/// The rows of the table of keys that belong to one section.
class SectionKeys {
 public:
  static const SectionKeys& of(Section section);

  const std::vector<const Key*>& in_reading_order() const { return in_reading_order_; }
  const std::vector<const Key*>& by_rank() const { return by_rank_; }
  /// Returns null for an unknown name.
  const Key* find(std::string_view name) const;

  /// Throws a FileError for an unknown key, with a suggestion, and for a required key that is missing.
  YamlFields check(const YamlValue& map) const;

  /// Checks the map and reads its keys. Tasks go through read_step instead, because they have defaults.
  template <class Draft>
  void read(const YamlValue& map, Draft& draft) const {
    const YamlFields fields = check(map);
    for (const Key* key : in_reading_order_) {
      if (const auto value = fields[key->name]) std::get<Key::Reader<Draft>>(key->read)(*value, draft);
    }
  }

 private:
  std::vector<const Key*> in_reading_order_;
  std::vector<const Key*> by_rank_;
  std::vector<std::string_view> names_by_rank_;
};

}  // namespace weft::formats
