#include "weft/model/workflow/job_shape.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"

namespace weft {

namespace {

int divided_up(int total, int parts) { return (total + parts - 1) / parts; }

int product_within_limit(std::int64_t a, int b) {
  return static_cast<int>(std::min<std::int64_t>(a * b, limits::kCores));
}

}  // namespace

int JobShape::ranks_per_node(int nodes) const { return divided_up(ranks, nodes); }

Resources JobShape::needs_on(int nodes) const {
  const int per_node = ranks_per_node(nodes);
  Resources needs;
  needs.gpus =
      std::max({gpus_per_node, divided_up(gpus, nodes), product_within_limit(gpus_per_rank, per_node)});
  needs.cores = std::max({product_within_limit(overcommits ? 1 : per_node, std::max(cores_per_rank, 1)),
                          product_within_limit(cores_per_gpu, needs.gpus), least_cores});
  for (const auto& [each, count] :
       {std::pair(memory_per_node, 1), {memory_per_core, needs.cores}, {memory_per_gpu, needs.gpus}}) {
    const double bytes = std::min(static_cast<double>(each.count) * count, limits::kLargestSize);
    needs.memory = std::max(needs.memory, Bytes{std::llround(bytes)});
  }
  return needs;
}

}  // namespace weft
