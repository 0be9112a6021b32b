#include <random>
#include <thread>

#include "app/run/locked_run.hpp"
#include "app/submit/successors.hpp"
#include "base/os/host.hpp"
#include "cli/commands/subcommands.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/queue.hpp"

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

/// All of a job's agents ask at once, and again if need be, and each would read the whole journal.
bool is_our_turn(const slurm::Allocation& allocation) {
  constexpr std::size_t kEnough = 8;
  return std::random_device()() % allocation.nodes.size() < kEnough;
}

}  // namespace

/// What an agent starts when it has lost its coordinator. If that is dead, it submits a job that goes on with
/// the run, and ends this one.
int rescue_command(Flags& flags) {
  std::string path;
  RunOptions options;
  flags.required("FILE", path, "Where the workflow was submitted from");
  int epoch = 0;
  flags.count("--epoch", std::numeric_limits<int>::max(), epoch, "The lost coordinator's number");
  options.declare(flags);
  const os::Arguments first = flags.take_passed_on("The job's sbatch flags go after --");
  flags.parse();
  const auto allocation = slurm::Allocation::around_us();
  if (!allocation) throw InputError("this command is for weft's agents");
  const RunFolder folder(options.run_dir);
  if (!is_our_turn(*allocation)) throw RunInUse("others are looking");

  const auto is_taken_over = [&](const RunStatus& status) { return status.epoch > epoch; };
  if (const RunStatus seen = journal::read(folder.journal()); is_taken_over(seen)) {
    if (seen.job_id == allocation->job_id) return kSuccess;
  } else {
    if (RunLock::is_held(folder.locks())) throw RunInUse("it is alive");
    LockedRun run(folder, options, false);
    if (is_taken_over(run.status())) throw RunInUse("another has just taken over");
    if (!slurm::is_running(allocation->job_id)) return kSuccess;
    if (!has_ended(run.status().state) && slurm::find_job_for(folder.path()) == allocation->job_id)
      go_on_without_nodes({&run, path, options, first, allocation->job_id},
                          dead_nodes(run.status(), *allocation));
  }
  slurm::ask({"scancel", allocation->job_id});
  return kSuccess;
}

}  // namespace weft::cli
