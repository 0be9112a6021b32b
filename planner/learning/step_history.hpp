#pragma once

#include <span>
#include <vector>

#include "planner/learning/past_run.hpp"
#include "planner/learning/trend.hpp"

namespace weft {

/// What the newest runs of one step say about its tasks.
class StepHistory {
 public:
  /// Empty if none of the runs, which come newest first, has the step.
  static std::optional<StepHistory> of(const Step& step, std::span<const PastRun> runs);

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
