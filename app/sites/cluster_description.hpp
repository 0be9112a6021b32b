#pragma once

#include "app/observer.hpp"
#include "weft/status/cluster_info.hpp"
#include "weft/tasks/recipe_file.hpp"

// These functions tell a client about the cluster that this machine is part of.
namespace weft::app {

/// Throws an InputError if it is part of none.
ClusterInfo describe_this_cluster(Observer& observer);
/// Gives the user's recipe of that name, or else the site's.
std::optional<client::RecipeFile> recipe_on_this_cluster(const std::string& name);

}  // namespace weft::app
