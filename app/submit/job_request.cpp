#include "app/submit/job_request.hpp"

#include "slurm/commands/allocation.hpp"

namespace weft::app {

slurm::Request request_for(const PreparedWorkflow& work, const RunConfig& config,
                           const os::Arguments& sbatch_flags, bool is_successor) {
  slurm::Request request{sbatch::CommandLine(sbatch_flags)};
  if (is_successor) request.charge = slurm::Charge::of_this_job();
  request.objectives = work.left().tasks.empty() ? Objectives{} : work.objectives();
  request.unasked_nodes = config.max_nodes;
  request.billing_mode = config.billing_mode();
  if (request.billing_mode == BillingMode::until_spare && !slurm::may_give_nodes_back())
    request.billing_mode = BillingMode::whole_run;
  if (const auto saved = config.planning().saved; saved && !is_successor && !work.left().tasks.empty())
    request.planned_nodes = saved->nodes;
  if ((request.objectives.any() || !request.planned_nodes.empty()) && !config.tasks_are_jobs())
    request.let_weft_pick_partition();
  return request;
}

}  // namespace weft::app
