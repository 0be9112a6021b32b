#include "app/learning/earlier_jobs.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "app/learning/imported_run.hpp"
#include "planner/learning/observations.hpp"
#include "slurm/commands/commands.hpp"

namespace weft::app {
namespace {

bool is_unknown_script(const Step& step, std::span<const PastRun> runs) {
  if (!step.batch || !step.estimate.is_guess() || step.rules().capture != Capture::none) return false;
  const std::uint64_t key = step_key(step);
  return std::ranges::none_of(runs, [&](const PastRun& run) { return run.samples.contains(key); }) &&
         Observations::of(step, runs, false).all.empty();
}

/// Gives nothing if sacct does not answer.
std::optional<formats::RecordedTimes> completed_jobs_named(const std::set<std::string>& names) {
  // The submission must not hang on a database that is slow or down.
  const os::Arguments query{"timeout",
                            "5",
                            "sacct",
                            "--parsable2",
                            fmt::format("--user={}", getuid()),
                            fmt::format("--name={}", fmt::join(names, ",")),
                            "--starttime=now-30days",
                            "--format=JobID,JobName,State,Elapsed,TotalCPU,MaxRSS,NodeList,WorkDir"};
  try {
    return formats::parse_sacct_output(slurm::ask(query), "sacct");
  } catch (const std::runtime_error& failure) {
    spdlog::debug("no earlier jobs are known: {}", failure.what());
    return std::nullopt;
  }
}

}  // namespace

std::optional<ProbeCache> nodes_of_this_cluster() {
  return slurm::is_configured() ? std::optional(ProbeCache(slurm::setting("ClusterName"))) : std::nullopt;
}

std::optional<PastRun> earlier_jobs_of(const Workflow& workflow, const os::Path& folder,
                                       std::span<const PastRun> runs) {
  constexpr std::size_t kMostNames = 200;
  std::set<std::string> names;
  std::vector<const Step*> scripts;
  for (const Step& step : workflow.steps) {
    if (names.size() == kMostNames || !is_unknown_script(step, runs)) continue;
    names.insert(job_name_of(*step.batch));
    scripts.push_back(&step);
  }
  if (scripts.empty() || !slurm::is_configured()) return std::nullopt;

  const std::optional<formats::RecordedTimes> answer = completed_jobs_named(names);
  if (!answer) return std::nullopt;
  const std::vector<formats::RecordedTime>& jobs = answer->times;
  // Scripts of other projects may have the same name.
  std::set<std::string> run_here;
  for (const formats::RecordedTime& job : jobs) {
    if (job.folder == folder) run_here.insert(job.names.front());
  }
  ImportedRun imported(workflow, jobs.empty() ? std::nullopt : nodes_of_this_cluster());
  for (const formats::RecordedTime& job : jobs) {
    if (job.folder == folder || !run_here.contains(job.names.front())) imported.add(job);
  }
  PastRun all = std::move(imported).finish(true);
  // A step that has an estimate may run one of these scripts too.
  PastRun run{.nodes = all.nodes, .is_imported = true};
  for (const Step* const script : scripts) run.samples_of(*script) = all.samples_of(*script);
  return run;
}

}  // namespace weft::app
