#pragma once

#include <map>

#include "formats/syntax/layered_keys.hpp"
#include "weft/model/workflow.hpp"

namespace weft {

/// The entries under `setups`.
using NamedSetups = std::map<std::string_view, Setup>;

/// The value must be one of the two words, in any case.
bool is_first_of(const YamlValue& value, std::string_view key, std::string_view first,
                 std::string_view second);
NamedSetups read_setups(const std::optional<YamlValue>& map);

/// Adds a step's condition, join, loop, throttle and set-up.
void read_rules(const LayeredKeys& keys, const NamedSetups& setups, Step& step);

}  // namespace weft
