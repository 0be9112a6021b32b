#pragma once

#include <filesystem>
#include <vector>

#include "weft/model/platform.hpp"
#include "weft/model/workflow.hpp"

namespace weft::bench {

struct PublicPair {
  Workflow workflow;
  Platform platform;
  /// The costs follow the classic model.
  double best_known_makespan = 0;
};

std::vector<PublicPair> read_public_pairs(const std::filesystem::path& corpus);

}  // namespace weft::bench
