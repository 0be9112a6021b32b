#include "planner/learning/learning.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/limits.hpp"
#include "planner/learning/patterns.hpp"
#include "planner/learning/step_history.hpp"

namespace weft {

void learn_from(std::span<const PastRun> runs, Workflow& workflow) {
  struct Known {
    StepHistory history;
    bool counts_uncompressed;
    double uncertainty = 0;
    double members = 0;
  };
  learn_patterns(runs, workflow);
  std::map<StepId, Known> steps;
  const bool has_compressed_inputs =
      std::ranges::any_of(workflow.files, [](const File& file) { return file.compression != 1; });
  for (const StepId step : workflow.steps.ids()) {
    const Observations seen = Observations::of(workflow.steps[step], runs, has_compressed_inputs);
    if (!seen.all.empty()) steps.emplace(step, Known{StepHistory::of(seen), seen.count_uncompressed});
  }

  // Parents come first, so that a larger input makes everything downstream larger.
  IdVector<FileId, Bytes> sizes = file_sizes_of(workflow);
  InputSizes stored(workflow, sizes, false);
  InputSizes uncompressed(workflow, sizes, true);
  for (const TaskId id : workflow.graph.task_order()) {
    Task& task = workflow.tasks[id];
    const auto step = steps.find(task.step);
    if (step == steps.end()) continue;
    Known& known = step->second;
    const auto input = static_cast<double>((known.counts_uncompressed ? uncompressed : stored).of(id).count);
    const Trend::Prediction work = known.history.work().at(member_key(task), input);
    task.learned_work = Seconds(std::min(work.value, limits::kLongestSeconds));
    known.uncertainty += work.uncertainty;
    ++known.members;
    if (known.history.outputs().size() != task.outputs.size()) continue;
    for (std::size_t output = 0; output < task.outputs.size(); ++output) {
      const double size = known.history.outputs()[output].at(member_key(task), input).value - 1;
      sizes[task.outputs[output]] = {std::llround(std::clamp(size, 0.0, limits::kLargestSize))};
    }
  }
  workflow.resize_files(sizes);

  for (const auto& [step, known] : steps) {
    Experience experience = known.history.experience();
    const double uncertainty = known.uncertainty / std::max(known.members, 1.0);
    experience.shared_spread = std::hypot(experience.shared_spread, uncertainty / 2);
    experience.own_spread = std::hypot(experience.own_spread, uncertainty);
    workflow.steps[step].estimate.learned = std::make_shared<const Experience>(std::move(experience));
  }
}

}  // namespace weft
