#pragma once

#include "weft/recipes/recipe.hpp"
#include "weft/status/cluster_info.hpp"
#include "weft/status/scaling.hpp"

namespace weft::client {

/// The sizes of an experiment that can run, and the flags that get it the nodes for them.
struct StudyNodes {
  std::vector<Size> asked;
  std::vector<Size> fitting;
  std::vector<std::string> flags;
  std::vector<std::string> sbatch_flags;
  std::vector<std::string> caveats;
};

/// Chooses whole nodes of one kind, unless mixing kinds lets more sizes run. Throws an InputError if no size
/// fits.
StudyNodes study_nodes_on(const ClusterInfo& cluster, const Recipe& recipe);
StudyNodes study_nodes_here(int cores, const Recipe& recipe);

}  // namespace weft::client
