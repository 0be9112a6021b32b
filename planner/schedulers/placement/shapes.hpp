#pragma once

#include <optional>
#include <vector>

#include "weft/model/costs.hpp"

namespace weft {

/// A task's needs as timelines see them.
struct Demand {
  /// Without memory if that can never run out before the cores do.
  Resources held;
  /// The index of the shape whose gaps to search.
  std::uint32_t shape = 0;
  /// The task needs more than its shape, so a gap may not hold it after all.
  bool exceeds_shape = false;
};

/// The few sizes for which each node keeps an index of gaps. Where a workflow has many different needs,
/// similar ones share a shape. That is the least of them, and each gap is checked; or in a large workflow,
/// where those checks would outgrow it, the largest, and a task may miss a gap that only it would fit.
class Shapes {
 public:
  explicit Shapes(const Costs& costs);

  const std::vector<Resources>& all() const { return shapes_; }
  const Demand& demand(NeedId need) const { return demands_[need]; }
  /// How many tasks run at once in this capacity, if that is the same whichever tasks they are.
  std::optional<int> lanes_in(const Resources& capacity) const;
  /// Some task takes no time.
  bool has_instants() const { return has_instants_; }

 private:
  /// Says whether the shapes are few enough.
  bool group_by_leading_bits(int bits, bool rounds_up);

  IdVector<NeedId, Demand> demands_;
  std::vector<Resources> shapes_;
  Resources least_need_;
  Resources most_need_;
  bool has_instants_ = false;
};

}  // namespace weft
