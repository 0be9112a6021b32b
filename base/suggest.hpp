#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Gives "; did you mean 'x'?" for the candidate nearest to `typed`, or an empty string if none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string_view>& candidates);

/// Like `suggestion`, but lists all the candidates if none is near.
std::string suggestion_or_choices(std::string_view typed, const std::vector<std::string_view>& candidates);

}  // namespace weft
