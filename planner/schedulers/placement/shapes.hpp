#pragma once

#include <optional>
#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// The resources that a task reserves on a Timeline.
struct Demand {
  /// Memory is left out if no node can run out of it before it runs out of cores.
  Resources held;
  /// The index of the shape whose gaps to search.
  std::uint32_t shape = 0;
  /// The task needs more than its shape, so a gap that fits the shape may still be too small.
  bool exceeds_shape = false;
};

/// The few resource sizes ("shapes") for which each node keeps an index of gaps. If a workflow has many
/// different needs, similar ones share a shape.
///
/// A shared shape is normally the smallest of its needs, and each gap that is found is checked. In a large
/// workflow those checks would be too slow, so the shape is the largest need, and a smaller task may miss a
/// gap.
class Shapes {
 public:
  explicit Shapes(const Costs& costs);

  const std::vector<Resources>& all() const { return shapes_; }
  const Demand& demand(NeedId need) const { return demands_[need]; }
  /// How many tasks fit in this capacity at once. Empty if that depends on which tasks they are.
  std::optional<int> lanes_in(const Resources& capacity) const;
  bool has_zero_length_tasks() const { return has_zero_length_tasks_; }

 private:
  /// Groups needs that agree in their leading bits, and says whether that leaves few enough shapes.
  bool group_by_leading_bits(int bits, bool rounds_up);

  IdVector<NeedId, Demand> demands_;
  std::vector<Resources> shapes_;
  Resources least_need_;
  Resources most_need_;
  bool has_zero_length_tasks_ = false;
};

}  // namespace weft
