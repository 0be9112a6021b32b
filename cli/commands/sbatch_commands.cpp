// The two halves of `sbatch --dag`, which spank_weft.so calls. sbatch/protocol.hpp has the contract.

#include "app/submit/submission.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "slurm/syntax/protocol.hpp"

namespace weft::cli {

int sbatch_prepare_command(Flags& flags) {
  const os::Arguments sbatch_flags = flags.take_passed_on("sbatch's arguments go after --");
  const sbatch::CommandLine line(sbatch_flags);
  flags.parse();
  RunOptions options;
  options.take_from(line);
  const auto submission = prepare_submission(line.find("dag").value_or(""), options, sbatch_flags, true);
  if (!submission) return sbatch::kNothingToSubmit;
  std::string fields =
      (submission->run ? submission->run->path().native() : "") + '\0' + submission->job.script + '\0';
  for (const std::string& variable : submission->job.control_variables) fields += variable + '\0';
  print_result(fields);
  return kSuccess;
}

int sbatch_settle_command(Flags& flags) {
  std::string folder;
  std::string wait;
  flags.required("RUN", folder, "The run folder");
  flags.option("WAIT", "", wait, "Any word, to wait for the run's end");
  flags.parse();
  const RunFolder run(folder);
  confirm_submission(run);
  return wait.empty() || !fails_in_the_end(run) ? kSuccess : sbatch::kRunDidNotSucceed;
}

}  // namespace weft::cli
