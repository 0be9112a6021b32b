#pragma once

#include <string_view>
#include <vector>

#include "planner/engine/elastic/planned_job.hpp"
#include "planner/model/job_kinds.hpp"
#include "weft/model/schedule.hpp"

namespace weft {

inline constexpr std::string_view kElasticAlgorithm = "elastic";

struct JobPrediction {
  /// Its times include the waits in the queue.
  Plan plan;
  /// They are sorted by their starts.
  std::vector<engine::PlannedJob> jobs;
};

/// Predicts an elastic run.
JobPrediction predict_with_jobs(const Costs& costs, const JobKinds& kinds);

}  // namespace weft
