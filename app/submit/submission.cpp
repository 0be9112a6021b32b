#include "app/submit/submission.hpp"

#include <algorithm>
#include <thread>

#include <fmt/core.h>
#include <fmt/format.h>

#include "app/planning/job_planning.hpp"
#include "app/run/prepared_workflow.hpp"
#include "app/run/run_start.hpp"
#include "app/status/run_lookup.hpp"
#include "base/hostlist.hpp"
#include "base/os/host.hpp"
#include "base/os/state_folder.hpp"
#include "cli/console/console.hpp"
#include "report/text/cost_text.hpp"
#include "report/text/prediction_text.hpp"
#include "runtime/store/run_index.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::cli {
namespace {

std::string place_in_words(const slurm::NodeChoice& choice, const slurm::Request& request,
                           const RunOptions& options) {
  if (options.tasks_are_jobs()) return "as a job each";
  std::vector<std::string> names;
  for (const Node& node : choice.platform.nodes) names.push_back(node.name);
  if (choice.is_pinned || !request.required_nodes.empty()) return "on " + compress_hostlist(names);
  return fmt::format("on {} like {}", counted(names.size(), "node"), compress_hostlist(names));
}

void announce_request(const slurm::NodeChoice& choice) {
  constexpr Seconds kAtOnce{5};
  std::string flags = fmt::to_string(fmt::join(choice.size_flags, " "));
  if (choice.time_limit)
    flags += fmt::format("{}--time={:.0f}", flags.empty() ? "" : " ", choice.time_limit->count() / 60);
  if (!flags.empty()) say("asking for " + flags);
  if (choice.wait > slurm::kUnknownWait) {
    say("Slurm cannot say when it will start: it waits for jobs that have no time limit");
  } else if (choice.wait > kAtOnce) {
    say("Slurm expects it to start in " + to_text(choice.wait.value_or(kAtOnce)));
  }
  if (choice.wait > later(kAtOnce, choice.makespan) &&
      std::ranges::count(choice.size_flags, "--exclusive") > 0)
    say("it waits for whole nodes; with --dag-mode=jobs, each task would take only what it needs");
}

void announce(const Workflow& workflow, const slurm::NodeChoice& choice, const slurm::Request& request,
              const RunOptions& options) {
  say(fmt::format("{}: {} {}, predicted makespan {} ({})", workflow.name,
                  counted(workflow.shown_task_count(), "task"), place_in_words(choice, request, options),
                  to_text(choice.makespan), choice.algorithm));
  say(report::range_text(choice.range, choice.basis));
  if (request.objectives.any() || !request.planned_nodes.empty())
    say("predicted " + report::price_text(choice.score) + ", in partition " + choice.partition.name);
  if (const std::string doubt = report::tight_deadline_text(
          request.objectives, choice.score.makespan - choice.makespan, choice.range);
      !doubt.empty())
    say(doubt);
  if (request.objectives.deadline && request.has_dependency())
    say("the wait for --dependency counts against the deadline, and is not foreseen");
  for (const std::string& caveat : choice.caveats) say(caveat);
  if (!choice.unmeasured.empty()) say(choice.unmeasured);
  if (!workflow.expansions.empty() && !request.min_nodes && !options.tasks_are_jobs())
    say("if that will need more nodes, ask for them with -N");
  announce_request(choice);
  if (!request.unfollowed_flag.empty() && !options.tasks_are_jobs()) {
    say(fmt::format("with --{}, Slurm picks the nodes, and the run plans again on those",
                    request.unfollowed_flag));
  }
  const auto unnamed = choice.time_limit ? choice.time_limit : choice.partition.default_time;
  const auto limit = request.names_time ? request.time_limit : unnamed;
  if (limit && choice.makespan > *limit) {
    say(fmt::format("the run is longer than the job's time limit of {}, so it will go on in further jobs",
                    to_text(*limit)));
  }
}

[[noreturn]] void refuse(const slurm::NodeChoice& nearest, const slurm::Request& request,
                         const RunOptions& options) {
  const Score alone{nearest.makespan, nearest.score.cost, nearest.score.risk};
  const Seconds wait = nearest.score.makespan - nearest.makespan;
  std::string if_waiting = wait >= slurm::kUnknownWait ? ", and Slurm cannot say when that would start"
                                                       : ", after " + to_text(wait) + " in the queue";
  if (!nearest.wait) if_waiting = ", and Slurm would refuse that job; without the deadline, sbatch says why";
  const std::string place = place_in_words(nearest, request, options);
  throw InputError(report::refusal_text(request.objectives, alone,
                                        options.tasks_are_jobs() ? "a job for each task" : place.substr(3),
                                        nearest.algorithm == kSavedPlan) +
                   (wait > Seconds{1} ? if_waiting : "") +
                   (nearest.unmeasured.empty() ? "" : "\nweft: " + nearest.unmeasured));
}

slurm::JobDescription describe_job(const PreparedWorkflow& work, const Workflow& expected, Seconds makespan) {
  slurm::JobDescription job{.name = safe_name(work.whole().name),
                            .prediction = to_text(makespan),
                            .tasks = std::max(work.whole().tasks.size(), expected.tasks.size())};
  if (expected.rests_on_guess()) {
    job.prediction += " (a guess)";
  }
  job.variables = {{"XDG_STATE_HOME", state_home()}};
  return job;
}

/// With nothing left to run, a job only ends the run.
slurm::NodeChoice plan_what_is_left(const PreparedWorkflow& work, const Workflow& expected,
                                    RunOptions options, const slurm::Request& request,
                                    const os::Arguments& flags) {
  if (!expected.tasks.empty()) return plan_job(expected, options, request, flags);
  options.mode.clear();
  return plan_job(
      WorkflowFile::parse("tasks: {end: {run: 'true', estimate: 1ms}}", work.file().path).workflow, options,
      request, flags);
}

/// `enter_run` is given the predicted makespan, and gives the run.
Submission prepare_job(const PreparedWorkflow& work, RunOptions options, const SbatchFlags& flags,
                       const std::function<RunFolder(Seconds)>& enter_run) {
  slurm::Request request{sbatch::CommandLine(flags.of_job)};
  request.least_time = flags.least_time.value_or(Seconds{0});
  request.objectives = work.left().tasks.empty() ? Objectives{} : work.objectives();
  request.billing_mode = options.billing_mode();
  if (const auto saved = options.planning().saved; saved && !flags.is_successor && !work.left().tasks.empty())
    request.planned_nodes = saved->nodes;
  if ((request.objectives.any() || !request.planned_nodes.empty()) && !options.tasks_are_jobs())
    request.let_weft_pick_partition();
  // The job that this one waits for may write them. The run checks again when it starts.
  if (!request.has_dependency()) work.require_inputs();
  if (!flags.is_successor && !request.quiet) work.tell_objectives_left();
  const std::optional<Workflow> foreseen = work.foreseen();
  // What is up to date now may not be once the job that this one waits for has run.
  const Workflow& at_hand = request.has_dependency() && !flags.is_successor ? work.whole() : work.left();
  const Workflow& expected = foreseen ? *foreseen : at_hand;
  const slurm::NodeChoice choice = plan_what_is_left(work, expected, options, request, flags.of_job);

  if (!request.objectives.are_met_by(choice.score) && !flags.is_successor) refuse(choice, request, options);
  const bool plugin_pins = flags.through_plugin && slurm::has_job_submit_plugin();
  if (request.picks_partition && flags.through_plugin && !plugin_pins)
    throw InputError(fmt::format(
        "this site lacks weft's job_submit plugin, so sbatch --dag cannot pick among partitions; give "
        "--partition {}, or use weft submit",
        choice.partition.name));

  Submission submission;
  if (!request.test_only) options.run_dir = submission.run.emplace(enter_run(choice.makespan)).path();
  slurm::JobDescription job = describe_job(work, expected, choice.makespan);
  job.command = job_arguments("job", options, work.file().path, flags.of_user);
  job.plugin_pins = plugin_pins;
  submission.job = make_batch_job(job, choice, request);
  if (request.quiet) return submission;
  work.explain();
  if (!work.left().tasks.empty()) announce(expected, choice, request, options);
  return submission;
}

}  // namespace

os::Arguments job_arguments(const std::string& subcommand, const RunOptions& options,
                            const os::Path& workflow_file, const os::Arguments& sbatch_flags) {
  os::Arguments words{os::this_program(), subcommand};
  std::ranges::copy(options.as_flags(), std::back_inserter(words));
  words.insert(words.end(), {workflow_file, "--"});
  words.insert(words.end(), sbatch_flags.begin(), sbatch_flags.end());
  return words;
}

std::optional<Submission> prepare_submission(const std::string& workflow_path, RunOptions options,
                                             const os::Arguments& sbatch_flags, bool through_plugin) {
  options.validate();
  const slurm::Request request{sbatch::CommandLine(sbatch_flags)};
  WorkflowFile file = WorkflowFile::read(workflow_path);
  options.take_default_from(file.workflow);
  RunStart start(
      std::move(file), options,
      {.purpose = request.test_only ? PreparedWorkflow::Purpose::dry_run : PreparedWorkflow::Purpose::start,
       .dependency = request.dependency});
  if (start.has_nothing_to_do()) {
    if (!request.quiet) start.work().explain();
    if (!request.test_only) start.close_earlier_run();
    return std::nullopt;
  }
  return prepare_job(start.work(), options, {sbatch_flags, sbatch_flags, through_plugin},
                     [&](Seconds makespan) { return start.enter(makespan); });
}

Submission prepare_successor(LockedRun& run, const WorkflowFile& file, const RunOptions& options,
                             const SbatchFlags& flags) {
  return prepare_job(PreparedWorkflow(file, options, &run, PreparedWorkflow::Purpose::handover), options,
                     flags, [&](Seconds makespan) {
                       run.renew(file, run.status().round(), makespan, flags.least_time.has_value());
                       return run.folder();
                     });
}

int run_sbatch(const Submission& submission, os::Arguments flags,
               const std::vector<std::string>& environment) {
  const os::Fd script = os::memory_file(submission.job.script);
  flags.insert(flags.begin(), "sbatch");
  flags.insert(flags.end(), submission.job.overrides.begin(), submission.job.overrides.end());
  const int status =
      os::wait_for(os::spawn(flags, {.environment = &environment, .input = script.get()})).code;
  try {
    if (submission.run) confirm_submission(*submission.run);
  } catch (const std::runtime_error& failure) {
    // sbatch's answer stands, whatever became of this.
    say(failure.what());
  }
  return status;
}

bool fails_in_the_end(const RunFolder& run) {
  constexpr Seconds kBetweenLooks{10};
  for (; run.holds_run(); std::this_thread::sleep_for(kBetweenLooks)) {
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
  } else if (!std::filesystem::exists(run.locks())) {  // it was resumed, or a short job has come and gone
    run.discard();
  }
}

}  // namespace weft::cli
