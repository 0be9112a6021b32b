#include "weft/cli/work.hpp"

#include <unordered_set>

#include <fmt/core.h>

#include "weft/cli/console.hpp"
#include "weft/cli/job_planning.hpp"
#include "weft/cli/past_runs.hpp"
#include "weft/cli/stand_ins.hpp"
#include "weft/coordinator/preflight.hpp"
#include "weft/model/needs.hpp"
#include "weft/report/table.hpp"
#include "weft/resume/fingerprints.hpp"
#include "weft/resume/remainder.hpp"

namespace weft::cli {

Work::Work(WorkflowFile file, const RunOptions& options, const HeldRun* run) : file_(std::move(file)) {
  static const RunStatus kNoPast;
  const RunStatus& past = run == nullptr ? kNoPast : run->status();
  if (options.tasks_are_jobs()) {
    confine_to_partitions(file_.workflow);
  } else {
    for (const std::string& warning : file_.workflow.allocation_warnings) say("warning: " + warning);
  }
  if (const auto scale = options.scale_of_replay()) replace_with_stand_ins(file_.workflow, *scale);
  require_supported(file_.workflow);
  if (options.uses_history()) recall_history(file_, true);
  const os::Path folder = file_.folder();
  verdicts_ = judge_tasks(
      file_.workflow,
      fingerprints_of(file_.workflow, [&](const File& input) { return stamp_of_input(input, folder); }), past,
      [&](const File& output, Bytes size) {
        return output_survives(output, size, is_node_local(output.path) ? run->folder().saved() : folder);
      });
  if (past.tasks.empty()) return;
  remainder_ = remainder_of(file_.workflow, verdicts_);
  std::unordered_set<std::string_view> names;
  for (const Task& task : file_.workflow.tasks) names.insert(task.name);
  for (const TaskStatus& task : past.tasks) {
    if (task.has_result && !names.contains(task.name)) dropped_.push_back(task.name);
  }
  if (!dropped_.empty() &&
      std::ranges::none_of(past.tasks, [&](const TaskStatus& task) { return names.contains(task.name); }))
    throw InputError(fmt::format(
        "{} has no task in common with that run, which is of {}; leave out --resume to start a new one",
        file_.workflow.source, past.workflow_file));
}

void Work::require_inputs() const {
  const Workflow& whole = file_.workflow;
  if (!remainder_) return require_inputs_present(whole, file_.folder());
  std::vector<FileId> needed;
  for (const TaskId task : whole.tasks.ids()) {
    if (verdicts_[task].kind != Verdict::Kind::stands && verdicts_[task].fingerprint.lacks_input)
      std::ranges::copy(whole.inputs_of(task), std::back_inserter(needed));
    if (needed.size() > 2 * whole.files.size()) sort_and_drop_repeats(needed);
  }
  sort_and_drop_repeats(needed);
  Workflow lacking{.source = whole.source};
  for (const FileId file : needed) lacking.files.add(whole.files[file]);
  require_inputs_present(lacking, file_.folder());
}

void Work::require_runnable(const Platform& platform) const {
  require_inputs();
  require_needs_met(left(), platform);
}

void Work::explain() const {
  constexpr std::size_t kMostTold = 10;
  if (!remainder_) return;
  const Workflow& whole = file_.workflow;
  say(fmt::format("resuming {}: {} done, {} to run", whole.name,
                  counted(whole.tasks.size() - left().tasks.size(), "task"), left().tasks.size()));
  if (!dropped_.empty()) {
    say(
        fmt::format("warning: the workflow no longer has {} that had succeeded, such as {}; what they wrote "
                    "stays, and a wildcard in a command will find it",
                    counted(dropped_.size(), "task"), dropped_.front()));
  }
  std::size_t told = 0;
  for (const TaskId task : whole.graph.task_order()) {
    if (!verdicts_[task].reason.empty() && ++told <= kMostTold)
      say(fmt::format("{} will run: {}", whole.tasks[task].name, report::printable(verdicts_[task].reason)));
  }
  if (told > kMostTold)
    say(fmt::format("and {} more, for reasons that weft status --json gives", told - kMostTold));
}

}  // namespace weft::cli
