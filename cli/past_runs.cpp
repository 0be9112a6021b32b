#include "weft/cli/past_runs.hpp"

#include <fmt/core.h>

#include "weft/cli/console.hpp"
#include "weft/coordinator/preflight.hpp"
#include "weft/learning/learning.hpp"
#include "weft/store/history.hpp"

namespace weft::cli {

void recall_history(WorkflowFile& file, bool will_run) {
  if (file.workflow.is_description) return;
  const std::vector<PastRun> runs = History(file.workflow.name, file.folder()).recent_runs();
  if (will_run || !runs.empty()) measure_inputs(file.workflow, file.folder());
  if (!runs.empty()) learn_from(runs, file.workflow);
}

void keep_history(const WorkflowFile& file, const PastRun& run) {
  try {
    if (!run.samples.empty()) History(file.workflow.name, file.folder()).add(run);
  } catch (const std::system_error& failure) {
    say(fmt::format("the run's times will not be remembered: {}", failure.what()));
  }
}

}  // namespace weft::cli
