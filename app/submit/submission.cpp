#include "app/submit/submission.hpp"

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "app/capture/script_workflow.hpp"
#include "app/planning/job_planning.hpp"
#include "app/run/prepared_workflow.hpp"
#include "app/run/run_start.hpp"
#include "app/status/run_lookup.hpp"
#include "app/submit/announcement.hpp"
#include "app/submit/job_request.hpp"
#include "app/submit/mode_choice.hpp"
#include "app/submit/pin_review.hpp"
#include "base/os/state_folder.hpp"
#include "runtime/store/run_index.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/queue.hpp"
#include "slurm/commands/site_files.hpp"

namespace weft::app {
namespace {

struct JobSettings {
  /// These are the flags of this one job. A successor's differ from the user's.
  os::Arguments sbatch_flags;
  Submitter submitter = Submitter::weft;
  std::optional<Seconds> least_time;
  bool is_successor = false;
  /// sbatch itself has not seen these of the flags.
  os::Arguments flags_of_script;
};

slurm::JobDescription describe_job(const PreparedWorkflow& work, const Workflow& expected, Seconds makespan) {
  slurm::JobDescription job{.name = safe_name(work.whole().name),
                            .prediction = to_text(makespan),
                            .tasks = std::max(work.whole().tasks.size(), expected.tasks.size())};
  if (expected.rests_on_guess()) {
    job.prediction += " (a guess)";
  }
  job.variables = {{"XDG_STATE_HOME", state_home()},
                   {slurm::kSitePolicyVariable, slurm::site_policy().lines_for_job}};
  return job;
}

/// `enter_run` gets the predicted makespan, and creates or renews the run.
Submission prepare_job(const PreparedWorkflow& work, const SubmittedWorkflow& submitted,
                       const JobSettings& settings, const std::function<RunFolder(Seconds)>& enter_run,
                       Observer& observer) {
  RunConfig config = submitted.config;
  slurm::Request request = request_for(work, config, settings.sbatch_flags, settings.is_successor);
  request.least_time = settings.least_time.value_or(Seconds{0});
  // The job that this one waits for may write the inputs. The run checks again when it starts.
  if (!request.has_dependency()) work.require_inputs();
  if (!settings.is_successor && !request.quiet) work.tell_objectives_left();
  const std::optional<Workflow> expanded = work.with_expected_tasks();
  // What is up to date now may not be once the job that this one waits for has run.
  const Workflow& at_hand = request.has_dependency() && !settings.is_successor ? work.whole() : work.left();
  const Workflow& expected = expanded ? *expanded : at_hand;
  RunPlan plan = expected.tasks.empty()
                     ? RunPlan{RunMode::allocation, plan_closing_job(config, request, observer)}
                     : plan_run(expected, config, request, observer);
  allow_for_scripts(expected, plan.job.makespan, plan.job.range);
  const slurm::NodeChoice& choice = plan.job;
  config.mode = plan.mode;

  if (!request.objectives.are_met_by(choice.score) && !settings.is_successor)
    throw InputError(missed_objectives_text(choice, request, config.mode));
  const bool through_plugin = settings.submitter == Submitter::spank_plugin;
  const bool plugin_pins = through_plugin && slurm::has_job_submit_plugin();
  if (request.picks_partition && through_plugin && !plugin_pins)
    throw InputError(fmt::format(
        "this site lacks weft's job_submit plugin, so sbatch --dag cannot pick among partitions; give "
        "--partition {}, or use weft submit",
        choice.partition.name));

  Submission submission;
  if (!request.test_only) config.run_dir = submission.run.emplace(enter_run(choice.makespan)).path();
  // The job finds these in the run folder.
  config.parameters.clear();
  slurm::JobDescription job = describe_job(work, expected, choice.makespan);
  job.command = job_arguments("job", {work.file().path, config, submitted.sbatch_flags});
  job.plugin_pins = plugin_pins;
  job.flags = settings.flags_of_script;
  submission.job = make_batch_job(job, choice, request);
  if (submission.run && choice.is_pinned && choice.pin && !choice.pin->fallback.empty())
    arrange_pin_review(*submission.run, config.weft_program);
  if (request.quiet) return submission;
  work.explain();
  if (!work.left().tasks.empty()) announce_job(expected, plan, request, observer);
  return submission;
}

}  // namespace

std::optional<Submission> prepare_submission(SubmittedWorkflow submitted, Submitter submitter,
                                             Observer& observer) {
  RunConfig& config = submitted.config;
  config.require_readable_plan();
  WorkflowFile file = WorkflowFile::read(submitted.path, observer, config.parameters);
  const os::Arguments flags_of_script = run_flags_in_script(file.workflow, submitted.sbatch_flags);
  submitted.sbatch_flags.insert(submitted.sbatch_flags.begin(), flags_of_script.begin(),
                                flags_of_script.end());
  const slurm::Request request{sbatch::CommandLine(submitted.sbatch_flags)};
  config.take_default_from(file.workflow);
  config.mode =
      mode_within_limits(config.mode, file.workflow, sbatch::CommandLine(submitted.sbatch_flags), observer);
  RunStart start(
      std::move(file), config,
      {.purpose = request.test_only ? PreparedWorkflow::Purpose::dry_run : PreparedWorkflow::Purpose::start,
       .dependency = request.dependency},
      observer);
  if (start.has_nothing_to_do()) {
    if (!request.quiet) start.work().explain();
    if (!request.test_only) start.close_earlier_run();
    return std::nullopt;
  }
  const auto enter_run = [&](Seconds makespan) { return start.enter(makespan); };
  return prepare_job(
      start.work(), submitted,
      {.sbatch_flags = submitted.sbatch_flags, .submitter = submitter, .flags_of_script = flags_of_script},
      enter_run, observer);
}

Submission prepare_successor(LockedRun& run, const SubmittedWorkflow& submitted, const Successor& successor,
                             Observer& observer) {
  const WorkflowFile file = WorkflowFile::of_run(run.folder(), submitted.path, observer);
  const PreparedWorkflow work(file, submitted.config, &run, PreparedWorkflow::Purpose::handover, observer);
  const auto enter_run = [&](Seconds makespan) {
    run.renew(file, run.status().round(), makespan, successor.least_time.has_value());
    return run.folder();
  };
  return prepare_job(
      work, submitted,
      {.sbatch_flags = successor.sbatch_flags, .least_time = successor.least_time, .is_successor = true},
      enter_run, observer);
}

os::Exit run_sbatch(const Submission& submission, os::Arguments flags,
                    const std::vector<std::string>& environment, Observer& observer) {
  const os::Fd script = os::memory_file(submission.job.script);
  flags.insert(flags.begin(), "sbatch");
  flags.insert(flags.end(), submission.job.overrides.begin(), submission.job.overrides.end());
  const os::Exit ended = os::wait_for(os::spawn(flags, {.environment = &environment, .input = script.get()}));
  try {
    if (submission.run) confirm_submission(*submission.run);
  } catch (const std::runtime_error& failure) {
    // Slurm has answered, and this failure must not hide its answer.
    observer.on_notice(failure.what());
  }
  return ended;
}

bool fails_in_the_end(const RunFolder& run) {
  constexpr Seconds kBetweenPolls{10};
  for (; run.holds_run(); std::this_thread::sleep_for(kBetweenPolls)) {
    if (const RunState state = current_status(run).state; has_ended(state))
      return state != RunState::succeeded;
  }
  return false;
}

void confirm_submission(const RunFolder& run) {
  os::remove_tree(run.submitting());
  if (journal::read(run.journal()).state != RunState::pending) return;
  if (const auto job_id = slurm::find_job_for(run.path())) {
    run_index::add_job(*job_id, run);
  } else if (!os::exists_after_refresh(run.locks())) {
    // A run that has locks was resumed, or its short job has come and gone, so it stays.
    run.discard();
  }
}

}  // namespace weft::app
