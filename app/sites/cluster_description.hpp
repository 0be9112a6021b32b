#pragma once

#include "weft/model/cluster_info.hpp"
#include "weft/tasks/recipe_file.hpp"

// What this machine can tell a client of the cluster that it is part of.
namespace weft::cli {

/// Throws an InputError if it is part of none.
ClusterInfo describe_this_cluster();
/// The user's, else the site's.
std::optional<client::RecipeFile> recipe_on_this_cluster(const std::string& name);

}  // namespace weft::cli
