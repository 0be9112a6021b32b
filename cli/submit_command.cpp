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
  const os::Arguments sbatch_flags =
      flags.take_passed_on("Flags for sbatch go after --, as in: weft submit flow.yaml -- -p short");
  flags.parse();
  if (!os::find_program("sbatch", os::variable("PATH").value_or(""))) {
    throw InputError("sbatch is not on the PATH; without Slurm, use weft run");
  }

  const Submission submission = prepare_submission(path, options, sbatch_flags, false);
  const int status = run_sbatch(submission, sbatch_flags, os::environment());
  if (status != 0 || !submission.run || !sbatch::CommandLine(sbatch_flags).find("wait")) return status;
  return fails_in_the_end(*submission.run) ? kRunFailed : kSuccess;
}

}  // namespace weft::cli
