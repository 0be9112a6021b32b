#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft::formats {

/// A parsed YAML file. Scalars stay the text that was typed: `007` and `no` are not numbers or booleans.
struct YamlDocument {
  enum class Kind : std::uint8_t { scalar, list, map };

  struct Item {
    Kind kind = Kind::scalar;
    bool quoted = false;
    /// A comment follows the scalar that looks like the rest of it.
    bool is_cut = false;
    int line = 1;
    /// A range of `text` for a scalar, else of `children`, where a map's keys and values alternate.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  std::string source;
  /// The root comes first.
  std::vector<Item> items;
  std::vector<std::uint32_t> children;
  std::string text;
};

/// Throws a FileError that names `source`. An empty file gives an empty scalar.
YamlDocument parse_yaml(std::string_view bytes, const std::string& source);
/// Reads JSON into the same structure. `null` becomes an empty scalar.
YamlDocument parse_json(std::string_view text, const std::string& source);

}  // namespace weft::formats
