#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// "; did you mean 'x'?" for the candidate nearest to `typed`, or nothing when none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string_view>& candidates);

/// The same, but lists all the candidates when none is near.
std::string suggestion_or_choices(std::string_view typed, const std::vector<std::string_view>& candidates);

}  // namespace weft
