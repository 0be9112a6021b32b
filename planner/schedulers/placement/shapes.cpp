#include "planner/schedulers/placement/shapes.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace weft {
namespace {

constexpr std::size_t kMostShapes = 32;
constexpr std::size_t kExactGapsUpTo = 10'000;

bool can_run_out_of_memory(const Costs& costs) {
  std::int64_t most_per_core = 0;
  for (const Resources& need : costs.distinct_needs()) {
    if (need.cores > 0)
      most_per_core = std::max(most_per_core, (need.memory.count + need.cores - 1) / need.cores);
  }
  return std::ranges::any_of(costs.platform().nodes, [&](const Node& node) {
    return node.capacity.memory.count / node.capacity.cores < most_per_core;
  });
}

template <class Number>
Number leading_bits(Number number, int bits) {
  const int dropped =
      std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(number))) - bits);
  return number >> dropped << dropped;
}

}  // namespace

Shapes::Shapes(const Costs& costs)
    : least_need_{std::numeric_limits<int>::max(), kUnlimitedMemory, std::numeric_limits<int>::max()} {
  const bool counts_memory = can_run_out_of_memory(costs);
  for (Resources need : costs.distinct_needs()) {
    if (!counts_memory) need.memory = {};
    demands_.add({.held = need});
    if (need.cores == 0) continue;
    least_need_ = least_of(least_need_, need);
    most_need_ = most_of(most_need_, need);
  }
  for (const int bits : {64, 5, 4, 3, 2, 1}) {
    if (group_by_leading_bits(bits, costs.task_count() > kExactGapsUpTo)) break;
  }
  for (Demand& demand : demands_)
    demand.exceeds_shape = demand.held.cores > 0 && !shapes_[demand.shape].covers(demand.held);
  for (const TaskId task : costs.tasks()) has_zero_length_tasks_ |= costs.least_run_time(task) == Seconds{0};
}

bool Shapes::group_by_leading_bits(int bits, bool rounds_up) {
  shapes_.clear();
  std::map<Resources, std::uint32_t> groups;
  for (Demand& demand : demands_) {
    const Resources& need = demand.held;
    if (need.cores == 0) continue;
    const Resources rounded{leading_bits(need.cores, bits),
                            {leading_bits(need.memory.count, bits)},
                            leading_bits(need.gpus, bits)};
    const auto [group, is_new] = groups.try_emplace(rounded, shapes_.size());
    if (is_new) shapes_.push_back(need);
    if (bits > 1 && shapes_.size() > kMostShapes) return false;
    demand.shape = group->second;
    shapes_[demand.shape] = (rounds_up ? most_of : least_of)(shapes_[demand.shape], need);
  }
  return true;
}

std::optional<int> Shapes::lanes_in(const Resources& capacity) const {
  const int most = count_fitting(least_need_, capacity);
  const bool is_fixed = most <= 1 || most == count_fitting(least_of(most_need_, capacity), capacity);
  return is_fixed ? std::optional(most) : std::nullopt;
}

}  // namespace weft
