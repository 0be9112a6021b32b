#pragma once

#include "planner/search/links/link_model.hpp"
#include "planner/search/links/task_clusters.hpp"
#include "planner/search/search_budget.hpp"

namespace weft {

/// Improves the assignment's score in the LinkModel, by moving clusters between nodes and tasks in the order.
Assignment anneal_with_links(const Costs& costs, const TaskClusters& clusters, Assignment start,
                             std::uint64_t seed, SearchBudget budget);

}  // namespace weft
