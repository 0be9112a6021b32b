#include "app/submit/rescue.hpp"

#include <random>

#include "app/run/locked_run.hpp"
#include "app/submit/successors.hpp"
#include "base/os/host.hpp"
#include "slurm/commands/allocation.hpp"
#include "slurm/commands/commands.hpp"
#include "slurm/commands/queue.hpp"

namespace weft::app {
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

/// All agents of a job ask at once, and each would read the whole journal. So only a few, picked at random,
/// check on each try.
bool is_picked_to_check(const slurm::Allocation& allocation) {
  constexpr std::size_t kEnough = 8;
  return std::random_device()() % allocation.nodes.size() < kEnough;
}

}  // namespace

void rescue_run(const SubmittedWorkflow& submitted, Observer& observer) {
  const auto allocation = slurm::Allocation::around_us();
  if (!allocation) throw InputError("this command is for weft's agents");
  const RunFolder folder(submitted.config.run_dir);
  if (!is_picked_to_check(*allocation)) throw RunInUse("others are looking");

  const auto is_taken_over = [&](const RunStatus& status) { return status.job_id != allocation->job_id; };
  if (!is_taken_over(journal::read(folder.journal()))) {
    if (RunLock::is_held(folder.locks())) throw RunInUse("it is alive");
    LockedRun run(folder, submitted.config, false, observer);
    if (is_taken_over(run.status())) throw RunInUse("another has just taken over");
    if (!slurm::is_running(allocation->job_id)) return;
    if (!has_ended(run.status().state) && slurm::find_job_for(folder.path()) == allocation->job_id)
      go_on_without_nodes({&run, submitted, allocation->job_id}, dead_nodes(run.status(), *allocation),
                          observer);
  }
  slurm::ask({"scancel", allocation->job_id});
}

}  // namespace weft::app
