#include <fmt/core.h>

#include "app/submit/submission.hpp"
#include "base/os/host.hpp"
#include "base/text.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/flags/host_flags.hpp"
#include "weft/base/input_error.hpp"
#include "weft/formats/formats.hpp"

namespace weft::cli {
namespace {

/// With the files that the options name.
client::Bundle bundle_for(const std::string& path, const std::vector<std::string>& sent, RunOptions options) {
  client::Bundle bundle = client::bundle_workflow(path, {sent.begin(), sent.end()});
  for (auto [flag, file] :
       {std::pair("--platform=", &options.platform), std::pair("--plan=", &options.plan)}) {
    if (!file->empty())
      bundle.flags.push_back(flag +
                             bundle.add(std::filesystem::absolute(std::exchange(*file, "")), bundle.results));
  }
  if (!options.local_dir.empty())
    bundle.flags.push_back("--local-dir=" + std::exchange(options.local_dir, ""));
  options.resume = options.no_resume = false;
  std::ranges::copy(options.as_flags(), std::back_inserter(bundle.flags));
  return bundle;
}

/// Empty if there is none.
std::string latest_sent(const client::Bundle& bundle, const std::string& host) {
  std::string id;
  for (const client::Record& record : client::Record::all()) {
    const auto workflow = record.bundle.files.find(bundle.workflow);
    if (record.host.name == host && workflow != record.bundle.files.end() &&
        workflow->second == bundle.files.at(bundle.workflow))
      id = record.id;
  }
  return id;
}

int submit_there(const client::Host& host, const client::Bundle& bundle, const RunOptions& options) {
  const sbatch::CommandLine line(bundle.sbatch_flags);
  if (!options.run_dir.empty())
    throw InputError("with --host, weft makes the run's folder; --remote-dir says where");
  if (line.find("wait"))
    throw InputError("with --host, wait by weft fetch --watch, which outlasts a lost connection");
  if (line.find("test-only")) throw InputError("--test-only does not go with --host");
  client::Tasks tasks(host);
  const std::string earlier = options.resume ? latest_sent(bundle, host.name) : "";
  const client::Progress job = earlier.empty() ? tasks.submit(bundle) : tasks.resume(earlier, bundle);
  if (!announce_sent(job)) return kRunFailed;
  // All was up to date.
  if (job.run.job_id.empty()) return kSuccess;
  print_result((line.find("parsable") ? "" : "Submitted batch job ") + job.run.job_id + "\n");
  if (line.find("quiet")) return kSuccess;
  if (earlier.empty() && !bundle.old_outputs.empty())
    say(fmt::format(
        "the results will replace {} here, such as '{}'; no task sees them unless --send names them",
        counted(bundle.old_outputs.size(), "output"), bundle.old_outputs.front()));
  say(fmt::format("it is {} on {}; weft fetch --watch brings its results", job.id, host.name));
  return kSuccess;
}

}  // namespace

int submit_command(Flags& flags) {
  std::string path;
  RunOptions options;
  HostFlags remote;
  std::vector<std::string> sent;
  flags.required("FILE", path, "The workflow");
  options.declare(flags);
  remote.declare(flags);
  remote.declare_folder(flags);
  flags.list("--send", "PATH", sent,
             "With --host: send this file or folder, not the workflow's whole folder; may be repeated");
  const os::Arguments sbatch_flags =
      flags.take_passed_on("Flags for sbatch go after --, as in: weft submit flow.yaml -- -p short");
  flags.parse();
  if (remote.is_given()) {
    options.validate();
    client::Bundle bundle = bundle_for(path, sent, options);
    bundle.sbatch_flags = sbatch_flags;
    options.take_default_from(read_workflow(path));
    return submit_there(remote.host(), bundle, options);
  }
  if (!sent.empty()) throw InputError("--send goes with --host");
  if (!os::find_program("sbatch", os::variable("PATH").value_or(""))) {
    throw InputError("sbatch is not on the PATH; name a cluster with --host, or use weft run without Slurm");
  }

  const auto submission = prepare_submission(path, options, sbatch_flags, false);
  if (!submission) return kSuccess;
  const int status = run_sbatch(*submission, sbatch_flags, os::environment());
  if (status != 0 || !submission->run || !sbatch::CommandLine(sbatch_flags).find("wait")) return status;
  return fails_in_the_end(*submission->run) ? kRunFailed : kSuccess;
}

}  // namespace weft::cli
