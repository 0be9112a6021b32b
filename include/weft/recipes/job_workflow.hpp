#pragma once

#include "weft/model/cluster_info.hpp"
#include "weft/recipes/recipe.hpp"
#include "weft/tasks/bundle.hpp"

namespace weft::client {

/// Where a job is to run.
struct Destination {
  RecipeFinder find_recipe;
  /// Asked only for an experiment. Empty if that is to run on this machine, which has `cores_here`.
  std::function<ClusterInfo()> describe_cluster;
  int cores_here = 1;
};

/// The workflow that does the job, with its files. Throws an InputError for a mistake in the job or its
/// recipe.
Bundle bundle_job(const Job& job, const Destination& destination);

}  // namespace weft::client
