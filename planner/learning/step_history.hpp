#pragma once

#include <span>
#include <vector>

#include "planner/learning/past_run.hpp"
#include "planner/learning/trend.hpp"

namespace weft {

/// What the newest runs that ran one step say of its tasks.
class StepHistory {
 public:
  /// Empty if none of the runs, which come newest first, has the step.
  static std::optional<StepHistory> of(const Step& step, std::span<const PastRun> runs);

  const Experience& experience() const { return experience_; }
  /// In seconds at speed 1.
  const Trend& work() const { return work_; }
  /// In the order of the task's outputs, of one byte more than their sizes.
  const std::vector<Trend>& outputs() const { return outputs_; }

 private:
  StepHistory(Experience experience, Trend work)
      : experience_(std::move(experience)), work_(std::move(work)) {}

  Experience experience_;
  Trend work_;
  std::vector<Trend> outputs_;
};

}  // namespace weft
