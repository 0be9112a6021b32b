#include "app/submit/submission.hpp"
#include "cli/commands/subcommands.hpp"
#include "cli/console/console.hpp"
#include "cli/console/console_observer.hpp"
#include "cli/flags/run_flags.hpp"
#include "slurm/syntax/protocol.hpp"

namespace weft::cli {

// These are the two halves of `sbatch --dag`, which spank_weft.so calls. slurm/syntax/protocol.hpp has the
// contract.

int sbatch_prepare_command(Flags& flags) {
  const os::Arguments sbatch_flags = flags.take_passed_on("sbatch's arguments go after --");
  const sbatch::CommandLine line(sbatch_flags);
  flags.parse();
  RunFlags run_flags;
  run_flags.take_from(line);
  ConsoleObserver console;
  const auto submission =
      app::prepare_submission({line.find("dag").value_or(""), run_flags.config(), sbatch_flags},
                              app::Submitter::spank_plugin, console);
  if (!submission) return sbatch::kNothingToSubmit;
  std::string fields =
      (submission->run ? submission->run->path().native() : "") + '\0' + submission->job.script + '\0';
  for (const std::string& variable : submission->job.control_variables) fields += variable + '\0';
  print_bytes(fields);
  return kSuccess;
}

int sbatch_confirm_command(Flags& flags) {
  std::string folder;
  std::string wait;
  flags.required("RUN", folder, "The run folder");
  flags.option("WAIT", "", wait, "Any word, to wait for the run's end");
  flags.parse();
  const RunFolder run(folder);
  app::confirm_submission(run);
  return wait.empty() || !app::fails_in_the_end(run) ? kSuccess : sbatch::kRunDidNotSucceed;
}

}  // namespace weft::cli
