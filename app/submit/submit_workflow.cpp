#include "app/submit/submit_workflow.hpp"

#include "app/submit/submission.hpp"
#include "base/os/host.hpp"
#include "weft/base/input_error.hpp"

namespace weft::app {

void require_sbatch() {
  if (!os::find_program("sbatch", os::variable("PATH").value_or(""))) {
    throw InputError("sbatch is not on the PATH; name a cluster with --host, or use weft run without Slurm");
  }
}

SubmitResult submit_workflow(const SubmittedWorkflow& submitted, Observer& observer) {
  const auto submission = prepare_submission(submitted, Submitter::weft, observer);
  if (!submission) return {};
  const os::Exit ended = run_sbatch(*submission, submitted.sbatch_flags, os::environment(), observer);
  if (ended.code != 0 || !submission->run) return {ended};
  const bool waits = sbatch::CommandLine(submitted.sbatch_flags).find("wait").has_value();
  return {ended, submission->run, waits && fails_in_the_end(*submission->run)};
}

}  // namespace weft::app
