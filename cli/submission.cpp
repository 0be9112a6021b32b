#include "weft/cli/submission.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "weft/cli/console.hpp"
#include "weft/cli/execution.hpp"
#include "weft/cli/job_planning.hpp"
#include "weft/cluster/commands.hpp"
#include "weft/cluster/queue.hpp"
#include "weft/coordinator/preflight.hpp"
#include "weft/journal/replay.hpp"
#include "weft/model/hostlist.hpp"
#include "weft/os/host.hpp"
#include "weft/report/prediction_text.hpp"
#include "weft/store/run_index.hpp"
#include "weft/store/state_folder.hpp"

namespace weft::cli {
namespace {

void announce(const Workflow& workflow, const slurm::NodeChoice& choice, const slurm::Request& request) {
  std::vector<std::string> names;
  for (const Node& node : choice.platform.nodes) names.push_back(node.name);
  say(fmt::format("{}: {} on {}, predicted makespan {} ({})", workflow.name,
                  counted(workflow.tasks.size(), "task"), compress_hostlist(names), to_text(choice.makespan),
                  choice.algorithm));
  say(report::range_text(choice.range, choice.basis));
  for (const std::string& caveat : choice.caveats) say(caveat);
  if (!choice.unmeasured.empty()) say(choice.unmeasured);
  if (!request.unfollowed_flag.empty()) {
    say(fmt::format("with --{}, Slurm picks the nodes, and the run plans again on those",
                    request.unfollowed_flag));
  }
  const auto limit = request.names_time ? request.time_limit : choice.partition.default_time;
  if (limit && choice.makespan > *limit) {
    say(fmt::format("warning: that is longer than the job's time limit of {}; see --time", to_text(*limit)));
  }
}

slurm::JobDescription describe_job(const WorkflowFile& file, const RunOptions& options, Seconds makespan) {
  slurm::JobDescription job{.name = safe_name(file.workflow.name), .prediction = to_text(makespan)};
  if (std::ranges::any_of(file.workflow.steps, [](const Step& step) { return step.estimate.is_guess(); })) {
    job.prediction += " (a guess)";
  }
  job.command = {os::this_program(), "job"};
  std::ranges::copy(options.as_flags(), std::back_inserter(job.command));
  job.command.push_back(file.path);
  job.variables = {{"XDG_STATE_HOME", state_home()}};
  return job;
}

}  // namespace

Submission prepare_submission(const std::string& workflow_path, const RunOptions& options,
                              const slurm::Request& request, bool through_plugin) {
  options.validate();
  const WorkflowFile file = as_it_will_run(WorkflowFile::read(workflow_path), options);
  require_supported(file.workflow);
  // The job that this one waits for may write them. The run checks again when it starts.
  if (!request.has_dependency) require_inputs_present(file.workflow, file.folder());
  if (!options.run_dir.empty()) RunFolder(options.run_dir).require_unused();

  const slurm::NodeChoice choice = plan_job(file.workflow, options, request);

  Submission submission;
  RunOptions in_job = options;
  if (!request.test_only) {
    submission.run = create_run(file, options, choice.makespan);
    in_job.run_dir = submission.run->path();
  }
  slurm::JobDescription job = describe_job(file, in_job, choice.makespan);
  job.plugin_pins = through_plugin && slurm::has_job_submit_plugin();
  submission.job = make_batch_job(job, choice, request);
  if (!request.quiet) announce(file.workflow, choice, request);
  return submission;
}

void settle_submission(const RunFolder& run) {
  const auto has_started = [&] { return journal::read_status(run.journal()).state != RunState::pending; };
  if (has_started()) return;
  if (const auto job_id = slurm::find_job_for(run.path())) {
    run_index::add_job(*job_id, run);
  } else if (!has_started()) {  // a short job may have come and gone since we looked
    run.discard();
  }
}

}  // namespace weft::cli
