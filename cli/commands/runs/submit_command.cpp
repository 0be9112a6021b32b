#include <fmt/core.h>

#include "app/remote/sending.hpp"
#include "app/submit/submit_workflow.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/console/dry_run_text.hpp"
#include "cli/flags/host_flags.hpp"
#include "cli/flags/run_flags.hpp"
#include "weft/base/input_error.hpp"

namespace weft::cli {
namespace {

/// Tells the user what became of a submission on another host, and gives the exit status.
int print_sent(const app::SentWorkflow& sent, const std::string& host, const sbatch::CommandLine& line) {
  const client::Progress& job = sent.job;
  print_to_stderr(job.remarks);
  if (job.state == client::State::sending) {
    say(job.trouble);
    say(fmt::format(
        "{} is not known to have reached Slurm; weft fetch {} goes on from here, and never submits it twice",
        job.id, job.id));
    return kRunFailed;
  }
  // There is no job if all was up to date.
  if (job.run.job_id.empty()) return kSuccess;
  print_result((line.find("parsable") ? "" : "Submitted batch job ") + job.run.job_id + "\n");
  if (line.find("quiet")) return kSuccess;
  if (!sent.old_outputs.empty())
    say(fmt::format(
        "the results will replace {} here, such as '{}'; no task sees them unless --send names them",
        counted(sent.old_outputs.size(), "output"), sent.old_outputs.front()));
  say(fmt::format("it is {} on {}; weft fetch --watch brings its results", job.id, host));
  return kSuccess;
}

}  // namespace

int submit_command(Flags& flags) {
  std::string path;
  RunFlags run_flags;
  app::HostConfig host;
  std::vector<std::string> sent;
  flags.required("FILE", path, "The workflow");
  run_flags.declare(flags);
  declare_host(flags, host);
  declare_remote_dir(flags, host);
  flags.list("--send", "PATH", sent,
             "With --host: send this file or folder, not the workflow's whole folder; may be repeated");
  const os::Arguments sbatch_flags =
      flags.take_passed_on("Flags for sbatch go after --, as in: weft submit flow.yaml -- -p short");
  flags.parse();

  if (host.is_given()) {
    if (run_flags.dry_run)
      throw InputError("--dry-run needs the files on the cluster; give it there, without --host");
    const app::SentWorkflow sent_workflow =
        app::send_workflow({path, run_flags.config(), sbatch_flags}, host, sent);
    return print_sent(sent_workflow, host.name, sbatch::CommandLine(sbatch_flags));
  }
  if (!sent.empty()) throw InputError("--send goes with --host");
  app::require_sbatch();

  ConsoleObserver console;
  if (run_flags.dry_run) {
    print_result(dry_run_text(app::try_submission(path, run_flags.config(), sbatch_flags, console)));
    return kSuccess;
  }
  const app::SubmitResult result = app::submit_workflow({path, run_flags.config(), sbatch_flags}, console);
  if (result.has_run_failed) return kRunFailed;
  return result.sbatch ? result.sbatch->code : kSuccess;
}

}  // namespace weft::cli
