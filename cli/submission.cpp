#include "weft/cli/submission.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "weft/cli/console.hpp"
#include "weft/cli/execution.hpp"
#include "weft/cli/known_speeds.hpp"
#include "weft/cluster/commands.hpp"
#include "weft/cluster/queue.hpp"
#include "weft/coordinator/preflight.hpp"
#include "weft/journal/replay.hpp"
#include "weft/model/hostlist.hpp"
#include "weft/os/host.hpp"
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
  for (const std::string& caveat : choice.caveats) say(caveat);
  if (!request.unfollowed_flag.empty()) {
    say(fmt::format("with --{}, Slurm picks the nodes, and the run plans again on those",
                    request.unfollowed_flag));
  }
  if (request.time_limit && choice.makespan > *request.time_limit) {
    say(fmt::format("warning: that is longer than the time limit of {}", to_text(*request.time_limit)));
  }
}

slurm::JobDescription describe_job(const WorkflowFile& file, const RunOptions& options, Seconds makespan) {
  slurm::JobDescription job{.name = safe_name(file.workflow.name), .prediction = to_text(makespan)};
  for (const Step& step : file.workflow.steps) {
    job.largest_task_memory = std::max(job.largest_task_memory, step.needs.memory);
  }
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
  const WorkflowFile file = WorkflowFile::read(workflow_path);
  require_no_local_files(file.workflow);
  // The job that this one waits for may write them. The run checks again when it starts.
  if (!request.has_dependency) require_inputs_present(file.workflow, file.folder());
  if (!options.run_dir.empty()) RunFolder(options.run_dir).require_unused();

  slurm::Candidates candidates(slurm::read_node_records(), request);
  std::string unmeasured;
  if (options.platform.empty()) {
    unmeasured = recall_speeds(slurm::setting("ClusterName"), candidates.platform);
  } else {
    candidates.platform =
        as_stated(candidates.platform, read_platform(options.platform), MissingNodes::leave_out);
  }
  slurm::NodeChoice choice = choose_nodes(file.workflow, candidates, request, options.algorithm);
  if (!unmeasured.empty()) choice.caveats.push_back(unmeasured);

  Submission submission;
  RunOptions in_job = options;
  if (!request.test_only) {
    submission.run = create_run(file, options, choice.makespan);
    in_job.run_dir = submission.run->path();
  }
  slurm::JobDescription job = describe_job(file, in_job, choice.makespan);
  job.partition = candidates.partition;
  job.plugin_pins = through_plugin && slurm::has_job_submit_plugin();
  submission.job = make_batch_job(job, choice.platform, request);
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
