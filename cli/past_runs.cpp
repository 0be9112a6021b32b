#include "weft/cli/past_runs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "weft/cli/console.hpp"
#include "weft/coordinator/preflight.hpp"
#include "weft/learning/learning.hpp"
#include "weft/model/limits.hpp"
#include "weft/store/history.hpp"

namespace weft::cli {

std::string content_now(const Source& source, const os::Path& folder) {
  if (source.kind == Source::Kind::glob) return os::list_matches(folder, source.path);
  std::error_code missing;
  const os::Path path = folder / source.path;
  return std::filesystem::file_size(path, missing) <= limits::kReadingBytes && access(path.c_str(), R_OK) == 0
             ? os::read_file(path)
             : "";
}

PastRuns::PastRuns(const WorkflowFile& file, bool uses_history) : folder_(file.folder()) {
  if (uses_history && !file.workflow.is_description)
    runs_ = History(file.workflow.name, folder_).recent_runs();
}

void PastRuns::teach(Workflow& workflow, FileId first, bool in_any_case) const {
  if (in_any_case || !runs_.empty()) measure_inputs(workflow, folder_, first);
  if (!runs_.empty()) learn_from(runs_, workflow);
}

std::optional<Reading> PastRuns::likely_reading(const std::string& task, const Opening& opening) const {
  Reading reading;
  for (const Source& source : opening.sources) reading.push_back(content_now(source, folder_));
  if (std::ranges::count(reading, "") == 0) return reading;
  const auto run =
      std::ranges::find_if(runs_, [&](const PastRun& any) { return any.readings.contains(task); });
  return run == runs_.end() ? std::nullopt : std::optional(run->readings.at(task));
}

Foreseen PastRuns::foresee(Workflow workflow, PerTask<Verdict> verdicts, Admit admit) const {
  if (workflow.openings.empty() && verdicts.empty()) return {std::move(workflow)};
  auto measured = static_cast<FileId>(workflow.files.size());
  return weft::foresee(
      std::move(workflow), std::move(verdicts),
      {[this](const std::string& task, const Opening& opening) { return likely_reading(task, opening); },
       std::move(admit),
       [&](Workflow& grown) {
         teach(grown, std::exchange(measured, static_cast<FileId>(grown.files.size())));
       }});
}

void keep_history(const std::string& name, const os::Path& folder, const PastRun& run) {
  try {
    if (!run.samples.empty() || !run.courses.empty()) History(name, folder).add(run);
  } catch (const std::system_error& failure) {
    say(fmt::format("the run's times will not be remembered: {}", failure.what()));
  }
}

}  // namespace weft::cli
