// Values that workflow files and platform files write alike.
#pragma once

#include "formats/syntax/yaml_value.hpp"
#include "weft/base/units.hpp"

namespace weft::formats {

inline int read_count(const YamlValue& value, int least, int most) {
  return value.as([=](std::string_view text) { return parse_count(text, least, most); });
}

/// A bare 0 is accepted, because it is the same in every unit.
inline Seconds parse_duration_or_zero(std::string_view text) {
  return text == "0" ? Seconds{0} : parse_duration(text);
}

}  // namespace weft::formats
