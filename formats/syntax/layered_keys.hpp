#pragma once

#include "formats/syntax/yaml_value.hpp"

namespace weft {

/// An entry's own keys, over the defaults.
struct LayeredKeys {
  const YamlFields* own;
  const std::optional<YamlFields>* defaults;

  std::optional<YamlValue> inherited(std::string_view key) const {
    const std::optional<YamlFields>& fields = *defaults;
    return fields ? (*fields)[key] : std::nullopt;
  }
  std::optional<YamlValue> operator[](std::string_view key) const {
    const auto value = (*own)[key];
    return value ? value : inherited(key);
  }
};

}  // namespace weft
