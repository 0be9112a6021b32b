#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "weft/base/units.hpp"

namespace weft {

/// A plan that follows a saved one shows this as its algorithm.
inline constexpr std::string_view kSavedPlan = "saved plan";

/// A plan as it is read from a file: a node and a start time for each task, by name.
struct SavedPlan {
  struct Place {
    std::string node;
    Seconds start{0};
  };

  std::unordered_map<std::string, Place> tasks;
  std::set<std::string> nodes;
};

}  // namespace weft
