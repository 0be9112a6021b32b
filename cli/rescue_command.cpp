#include <algorithm>

#include "weft/cli/console.hpp"
#include "weft/cli/held_run.hpp"
#include "weft/cli/subcommands.hpp"
#include "weft/cli/submission.hpp"
#include "weft/cluster/allocation.hpp"
#include "weft/cluster/commands.hpp"
#include "weft/cluster/queue.hpp"
#include "weft/cluster/successor.hpp"
#include "weft/os/host.hpp"

namespace weft::cli {
namespace {

/// Slurm takes minutes to notice a dead node, and would give it to the successor.
std::vector<std::string> dead_nodes(const RunStatus& status, const slurm::Allocation& allocation) {
  std::vector<std::string> dead{slurm::batch_host_of(allocation.job_id)};
  for (const NodeStatus& node : status.nodes) {
    if (node.lost && !node.is_former && node.name != os::variable("SLURMD_NODENAME"))
      dead.push_back(node.name);
  }
  return dead;
}

void submit_successor(HeldRun& run, const WorkflowFile& file, const RunOptions& options,
                      const os::Arguments& first, const std::vector<std::string>& avoided) {
  const os::Arguments flags = slurm::successor_flags(sbatch::CommandLine(first), avoided);
  const Submission submission = prepare_resumption(run, file, options, {flags, first});
  if (run_sbatch(submission, flags, slurm::successor_environment()) != 0)
    throw std::runtime_error("Slurm did not take a successor");
}

}  // namespace

/// What an agent starts when it has lost its coordinator. If that is dead, it submits a job that goes on with
/// the run, and ends this one.
int rescue_command(Flags& flags) {
  std::string path;
  RunOptions options;
  flags.required("FILE", path, "Where the workflow was submitted from");
  options.declare(flags);
  const os::Arguments first = flags.take_passed_on("The job's sbatch flags go after --");
  flags.parse();
  const auto allocation = slurm::Allocation::around_us();
  if (!allocation) throw InputError("this command is for weft's agents");
  const RunFolder folder(options.run_dir);

  if (journal::read(folder.journal()).job_id == allocation->job_id) {
    if (Claim::is_held(folder.claims())) throw RunInUse("it is alive");
    HeldRun run(folder, options, false);
    if (!slurm::is_running(allocation->job_id)) return kSuccess;
    if (!has_ended(run.status().state) && slurm::find_job_for(folder.path()) == allocation->job_id) {
      const WorkflowFile file = WorkflowFile::parse(read_input(folder.workflow()), path);
      try {
        submit_successor(run, file, options, first, dead_nodes(run.status(), *allocation));
      } catch (const std::runtime_error& failure) {
        say(std::string(failure.what()) + "\nweft: so it will wait for the lost nodes");
        submit_successor(run, file, options, first, {});
      }
    }
  }
  slurm::ask({"scancel", allocation->job_id});
  return kSuccess;
}

}  // namespace weft::cli
