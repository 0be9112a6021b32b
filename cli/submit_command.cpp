#include "weft/cli/console.hpp"
#include "weft/cli/subcommands.hpp"
#include "weft/cli/submission.hpp"
#include "weft/model/input_error.hpp"
#include "weft/os/host.hpp"

namespace weft::cli {

int submit_command(Flags& flags) {
  std::string path;
  RunOptions options;
  flags.required("FILE", path, "The workflow");
  options.declare(flags);
  os::Arguments sbatch_command =
      flags.take_passed_on("Flags for sbatch go after --, as in: weft submit flow.yaml -- -p short");
  flags.parse();
  if (!os::find_program("sbatch", os::variable("PATH").value_or(""))) {
    throw InputError("sbatch is not on the PATH; without Slurm, use weft run");
  }

  const slurm::Request request{sbatch::CommandLine(sbatch_command)};
  const Submission submission = prepare_submission(path, options, request, false);
  const os::Fd script = os::memory_file(submission.job.script);
  sbatch_command.insert(sbatch_command.begin(), "sbatch");
  const int status = os::wait_for(os::spawn(sbatch_command, {.input = script.get()})).code;
  try {
    if (submission.run) settle_submission(*submission.run);
  } catch (const std::runtime_error& failure) {
    // sbatch's answer stands, whatever became of this.
    say(failure.what());
  }
  return status;
}

}  // namespace weft::cli
