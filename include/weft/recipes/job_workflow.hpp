#pragma once

#include "weft/recipes/recipe.hpp"
#include "weft/status/cluster_info.hpp"
#include "weft/tasks/bundle.hpp"

namespace weft::client {

/// Where a job is to run.
struct Destination {
  RecipeFinder find_recipe;
  /// It is called only for an experiment. Leave it empty to run the experiment on this machine's
  /// `cores_here`.
  std::function<ClusterInfo()> describe_cluster;
  int cores_here = 1;
};

/// Makes the workflow that does the job, and bundles it with its files. Throws an InputError for a mistake in
/// the job or its recipe.
Bundle bundle_job(const Job& job, const Destination& destination);

}  // namespace weft::client
