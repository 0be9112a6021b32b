#pragma once

#include <vector>

#include "planner/learning/observations.hpp"
#include "planner/learning/trend.hpp"

namespace weft {

/// What the newest runs of one step say about its tasks.
class StepHistory {
 public:
  /// There must be at least one observation.
  static StepHistory of(const Observations& seen);

  const Experience& experience() const { return experience_; }
  /// The run time in seconds at speed 1.
  const Trend& work() const { return work_; }
  /// One trend for each output. It predicts the size plus one byte, because a trend's values must be
  /// positive.
  const std::vector<Trend>& outputs() const { return outputs_; }

 private:
  StepHistory(Experience experience, Trend work)
      : experience_(std::move(experience)), work_(std::move(work)) {}

  Experience experience_;
  Trend work_;
  std::vector<Trend> outputs_;
};

}  // namespace weft
