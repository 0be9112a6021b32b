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

namespace weft::cli {

void Work::admit(Workflow& part) const {
  if (tasks_are_jobs_) confine_to_partitions(part);
  // A sweep of sub-workflows would repeat them.
  for (const std::string& warning : part.warnings) {
    if (told_.insert(warning).second) say("warning: " + warning);
  }
}

Unfolding Work::unfold(const RunOptions& options, const HeldRun* run) {
  static const RunStatus kNoPast;
  Workflow workflow =
      std::exchange(file_.workflow, {.name = file_.workflow.name, .source = file_.workflow.source});
  told_.insert(workflow.warnings.begin(), workflow.warnings.end());
  admit(workflow);
  for (const std::string& warning :
       tasks_are_jobs_ ? std::vector<std::string>() : workflow.allocation_warnings)
    say("warning: " + warning);
  if (const auto scale = options.scale_of_replay()) replace_with_stand_ins(workflow, *scale);
  require_supported(workflow);
  const os::Path folder = file_.folder();
  return {std::move(workflow),
          {.stamp_of = [folder](const File& input) { return stamp_of_input(input, folder); },
           .survives =
               [folder, run](const File& output, Bytes size) {
                 return output_survives(output, size,
                                        is_node_local(output.path) ? run->folder().saved() : folder);
               },
           .admit = [this](Workflow& part) { admit(part); },
           .estimate = [this, measures = options.uses_history()](
                           Workflow& whole, FileId first) { past_runs_.teach(whole, first, measures); }},
          run == nullptr ? kNoPast : run->status()};
}

Work::Work(WorkflowFile file, const RunOptions& options, const HeldRun* run)
    : file_(std::move(file)),
      tasks_are_jobs_(options.tasks_are_jobs()),
      is_resumed_(run != nullptr && !run->status().tasks.empty()),
      whole_terms_(options.terms(run == nullptr ? Terms{} : run->status().ledger.terms)),
      terms_(run == nullptr ? whole_terms_
                            : whole_terms_.after(run->status().time_taken(), run->status().cost())),
      past_runs_(file_, options.uses_history()),
      unfolding_(unfold(options, run)) {
  if (run == nullptr || !is_resumed_) return;
  const RunStatus& past = run->status();
  if (whole_terms_.any() && options.platform.empty() && !past.ledger.platform_file.empty())
    throw InputError(fmt::format(
        "the run's limits go by {}; give that again with --platform (with sbatch, --dag-platform)",
        past.ledger.platform_file));
  std::unordered_set<std::string_view> names;
  for (const Task& task : whole().tasks) names.insert(task.name);
  std::unordered_set<std::string_view> unread;
  for (const auto& [task, opening] : whole().openings) unread.insert(whole().tasks[task].name);
  const auto may_come_back = [&](const std::string& name) {
    for (std::size_t end = name.find_first_of("./"); end != std::string::npos;
         end = name.find_first_of("./", end + 1)) {
      if (unread.contains(std::string_view(name).substr(0, end))) return true;
    }
    return false;
  };
  for (const TaskStatus& task : past.tasks) {
    if (task.has_result && !names.contains(task.name) && !may_come_back(task.name))
      dropped_.push_back(task.name);
  }
  if (!dropped_.empty() &&
      std::ranges::none_of(past.tasks, [&](const TaskStatus& task) { return names.contains(task.name); }))
    throw InputError(fmt::format(
        "{} has no task in common with that run, which is of {}; leave out --resume to start a new one",
        file_.workflow.source, past.workflow_file));
}

std::optional<Workflow> Work::foreseen(const Platform* platform) const {
  if (left().openings.empty()) return std::nullopt;
  return past_runs_
      .foresee(whole(), unfolding_.verdicts(),
               [&](Workflow& part) {
                 admit(part);
                 if (platform != nullptr) require_needs_met(part, *platform);
               })
      .workflow;
}

void Work::require_inputs() const {
  const Workflow& whole = this->whole();
  const PerTask<Verdict>& verdicts = unfolding_.verdicts();
  if (!is_resumed_) return require_inputs_present(whole, file_.folder());
  std::vector<FileId> needed;
  for (const TaskId task : whole.tasks.ids()) {
    if (verdicts[task].kind != Verdict::Kind::stands && verdicts[task].fingerprint.lacks_input &&
        whole.step_of(task).file_hash == 0)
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

void Work::tell_terms_left() const {
  if (!is_resumed_ || left().tasks.empty()) return;
  if (terms_.deadline)
    say(fmt::format("{} is left of the run's deadline; give another, or none, to change it",
                    to_text(*terms_.deadline)));
  if (terms_.max_cost)
    say(fmt::format("{} is left of the run's max cost; give another, or none, to change it",
                    cost_text(*terms_.max_cost)));
}

void Work::explain() const {
  constexpr std::size_t kMostTold = 10;
  if (!is_resumed_) return;
  const Workflow& whole = this->whole();
  const PerTask<Verdict>& verdicts = unfolding_.verdicts();
  const std::size_t to_run = left().shown_task_count();
  say(fmt::format("resuming {}: {} done, {} to run", whole.name,
                  counted(whole.shown_task_count() - to_run, "task"), to_run));
  if (!dropped_.empty()) {
    say(
        fmt::format("warning: the workflow no longer has {} that had succeeded, such as {}; what they wrote "
                    "stays, and a wildcard in a command will find it",
                    counted(dropped_.size(), "task"), dropped_.front()));
  }
  std::size_t changed = 0;
  for (const auto& [source, content] : unfolding_.reused()) {
    if (is_node_local(source.path) || content_now(source, file_.folder()) == content || ++changed > kMostTold)
      continue;
    say(
        fmt::format("warning: '{}' has changed, and the run keeps what it read before; to have it read "
                    "again, change its task, as with env: {{VERSION: 2}}",
                    report::printable(source.path)));
  }
  std::size_t told = 0;
  for (const TaskId task : whole.graph.task_order()) {
    if (!verdicts[task].reason.empty() && ++told <= kMostTold)
      say(fmt::format("{} will run: {}", whole.tasks[task].name, report::printable(verdicts[task].reason)));
  }
  if (told > kMostTold)
    say(fmt::format("and {} more, for reasons that weft status --json gives", told - kMostTold));
}

}  // namespace weft::cli
