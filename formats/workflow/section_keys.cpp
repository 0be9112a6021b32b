#include "formats/workflow/section_keys.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace weft::formats {

const SectionKeys& SectionKeys::of(Section section) {
  static const auto kSections = [] {
    std::map<Section, SectionKeys> sections;
    for (const Key& key : workflow_keys()) sections[key.section].in_reading_order_.push_back(&key);
    for (SectionKeys& keys : sections | std::views::values) {
      keys.by_rank_ = keys.in_reading_order_;
      std::ranges::stable_sort(keys.by_rank_, {}, &Key::rank);
      for (const Key* key : keys.by_rank_) keys.names_by_rank_.push_back(key->name);
    }
    return sections;
  }();
  return kSections.at(section);
}

const Key* SectionKeys::find(std::string_view name) const {
  const auto found = std::ranges::find(by_rank_, name, &Key::name);
  return found == by_rank_.end() ? nullptr : *found;
}

YamlFields SectionKeys::check(const YamlValue& map) const {
  YamlFields fields(map, names_by_rank_);
  // If several required keys are missing, the message is that of the last.
  for (const Key* key : std::views::reverse(in_reading_order_)) {
    if (!key->if_missing.empty() && !fields[key->name]) throw map.error(key->if_missing);
  }
  return fields;
}

}  // namespace weft::formats
