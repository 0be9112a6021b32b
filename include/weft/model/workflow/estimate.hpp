#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/experience.hpp"

namespace weft {

/// Says where a run time comes from.
enum class Basis : std::uint8_t { guess, stated, measured };

/// One way that a run may go for a step with a condition, a loop or a fallback.
struct BranchScenario {
  /// The shares of the step's tasks that are skipped and that fail.
  float skipped = 0;
  float failed = 0;
  float iterations = 1;
  /// For a step in a loop over a sub-workflow: the expected iterations, divided by those added to the
  /// workflow.
  float stretch = 1;
};

/// What is known about how long a step's tasks take.
struct Estimate {
  /// The run time on a node of speed 1.
  std::optional<Seconds> at_unit_speed;
  /// Run times for particular nodes, by node name or feature.
  std::vector<std::pair<std::string, Seconds>> by_place;

  /// If it is set, it and each task's `learned_work` replace the two fields above.
  std::shared_ptr<const Experience> learned;
  /// The likeliest comes first. All steps' scenarios with the same index describe the same run. It is empty
  /// if the step always runs once.
  std::vector<BranchScenario> scenarios;
  bool are_scenarios_guessed = false;

  BranchScenario scenario(std::size_t index = 0) const {
    return scenarios.empty() ? BranchScenario{} : scenarios[index % scenarios.size()];
  }

  bool is_guess() const { return !at_unit_speed && by_place.empty() && !learned; }
  bool is_by_place() const { return !by_place.empty() && !learned; }
  Basis basis() const {
    if (learned) return Basis::measured;
    return is_guess() ? Basis::guess : Basis::stated;
  }
  double busy() const { return learned ? learned->busy : 1; }
  // Standard deviations of the logarithm of the error: the part that the step's tasks share, and each task's
  // own.
  double shared_spread() const;
  double own_spread() const;
};

}  // namespace weft
