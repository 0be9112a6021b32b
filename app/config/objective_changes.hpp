#pragma once

#include <optional>

#include "weft/model/objectives.hpp"

namespace weft::app {

/// What the user says about one limit of a run. If nothing is given, a resumed run keeps the limit that it
/// had.
template <class Value>
struct LimitChange {
  static LimitChange set_to(Value limit) { return {true, limit}; }
  static LimitChange remove() { return {true, std::nullopt}; }

  std::optional<Value> applied_to(std::optional<Value> earlier) const { return is_given ? value : earlier; }
  bool operator==(const LimitChange&) const = default;

  bool is_given = false;
  std::optional<Value> value;
};

struct ObjectiveChanges {
  Objectives applied_to(const Objectives& earlier) const {
    return {deadline.applied_to(earlier.deadline), max_cost.applied_to(earlier.max_cost),
            min_reliability.applied_to(earlier.min_reliability)};
  }
  bool operator==(const ObjectiveChanges&) const = default;

  LimitChange<Seconds> deadline;
  LimitChange<double> max_cost;
  LimitChange<double> min_reliability;
};

}  // namespace weft::app
