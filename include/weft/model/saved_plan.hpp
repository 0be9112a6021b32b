#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "weft/base/units.hpp"

namespace weft {

/// In the place of an algorithm's name.
inline constexpr std::string_view kSavedPlan = "saved plan";

/// Where and in what order tasks are to run, by their names.
struct SavedPlan {
  struct Place {
    std::string node;
    Seconds start{0};
  };

  std::unordered_map<std::string, Place> tasks;
  std::set<std::string> nodes;
};

}  // namespace weft
