#pragma once

#include "formats/syntax/yaml_value.hpp"
#include "formats/workflow/origin.hpp"

namespace weft::formats {

/// Whether a parameter's key has nothing after it, or null.
bool lacks_value(const YamlValue& value);

/// Reads a value for a parameter. A list becomes its items with spaces between them.
std::string read_parameter_value(const YamlValue& value);

/// Gives the parameters that the file declares in `declared`, with the values that the run or the task around
/// a sub-workflow gives them. Throws an InputError for one that lacks a value, or that the run misspells.
Variables settle_parameters(const std::optional<YamlValue>& declared, const Origin& origin);

/// Replaces `$name` and `${name}` for the parameters that a task of this file has, and leaves all else.
/// `$$name` gives `$name` for those.
std::string fill_parameters(std::string_view text, const Origin& origin);

}  // namespace weft::formats
