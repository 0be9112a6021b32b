#include "app/run/run_workflow.hpp"

#include "app/planning/objectives.hpp"
#include "app/run/execution.hpp"
#include "app/run/run_start.hpp"
#include "app/sites/local_site.hpp"
#include "app/sites/site_choice.hpp"
#include "report/text/cost_text.hpp"
#include "slurm/commands/allocation.hpp"

namespace weft::app {
namespace {

/// Says whether Slurm has started the user's own script again, and this is the run that it began before.
bool was_requeued_with(const os::Path& run_dir, const std::string& job_id) {
  if (run_dir.empty() || job_id.empty() || slurm::restart_count() == 0) return false;
  const RunFolder run(run_dir);
  return run.holds_run() && journal::read(run.journal()).job_id == job_id;
}

void require_single_nodes(const Workflow& workflow) {
  for (const Step& step : workflow.steps) {
    if (step.nodes > 1)
      throw FileError(
          workflow.source, step.line,
          fmt::format("task '{}' spans nodes, which takes Slurm; submit it with sbatch --dag", step.name));
  }
}

/// If objectives or a saved plan choose the nodes, this gives the ones that the plan uses. Throws an
/// InputError if no plan meets the objectives.
std::optional<Platform> nodes_for_objectives(const PreparedWorkflow& work, const Site& site,
                                             const RunConfig& config, Observer& observer) {
  const PlanOptions planning = config.planning();
  if ((!work.objectives().any() && !planning.saved) || work.left().tasks.empty()) return std::nullopt;
  Platform platform = site.platform();
  work.tell_objectives_left();
  const std::string of_prices = work.objectives().any() ? price_caveat(platform) : "";
  if (work.objectives().any()) price_by_core_hours_if_free(platform);
  if (planning.saved) require_plan_fits(*planning.saved, work.whole(), platform);
  const Workflow expected = work.with_expected_tasks(&platform).value_or(work.left());
  const Costs costs(expected, platform);
  const bool picks_nodes = site.job_id().empty() && !config.platform_file.empty();
  const Plan plan = plan_for(costs, planning, work.objectives(),
                             {picks_nodes ? config.billing_mode() : BillingMode::whole_run, !picks_nodes});
  require_objectives_met(costs, plan);
  std::vector<std::string> caveats = planning.saved ? plan.caveats : std::vector<std::string>();
  caveats.insert(caveats.end(),
                 {of_prices, report::tight_deadline_text(work.objectives(), Seconds{0}, plan.range)});
  for (const std::string& caveat : caveats) {
    if (!caveat.empty()) observer.on_notice(caveat);
  }
  const std::vector<NodeId> excluded = plan.plan_cost.value_or(PlanCost{}).excluded;
  std::vector<NodeId> used;
  for (const NodeId node : costs.nodes()) {
    if (!std::ranges::binary_search(excluded, node)) used.push_back(node);
  }
  return platform.subset(used);
}

}  // namespace

RunResult run_workflow(const std::string& path, RunConfig config, const LocalAgents& local,
                       Observer& observer) {
  config.require_readable_plan();
  if (config.has_further_jobs())
    throw InputError(fmt::format("--mode {} is for sbatch --dag and weft submit",
                                 config.tasks_are_jobs() ? "jobs" : "elastic"));

  WorkflowFile file = WorkflowFile::read(path, observer, config.parameters);
  auto site = choose_site(config, local, observer);
  const bool has_remote_agents = !site->job_id().empty();
  config.take_default_from(file.workflow);
  const bool was_requeued = was_requeued_with(config.run_dir, site->job_id());
  RunStart start(std::move(file), config,
                 {was_requeued ? PreparedWorkflow::Purpose::coordination : PreparedWorkflow::Purpose::start,
                  has_remote_agents},
                 observer);
  PreparedWorkflow& work = start.work();
  if (start.has_nothing_to_do()) {
    work.explain();
    start.close_earlier_run();
    return {RunResult::Ending::up_to_date};
  }
  if (!has_remote_agents) require_single_nodes(work.left());
  work.require_runnable(site->platform());
  // A script's ranks may have been spread just now.
  if (!has_remote_agents) require_single_nodes(work.left());
  if (auto needed = nodes_for_objectives(work, *site, config, observer);
      needed && !has_remote_agents && !config.platform_file.empty())
    site = std::make_unique<LocalSite>(LocalAgents{}, needed, config.weft_program, observer);
  if (work.objectives().any()) site->price_if_free();
  start.enter(std::nullopt);

  Execution execution(start.run(), config, site->job_id(), observer);
  return execution.conclude([&] {
    if (const auto time_up = execution.execute(work, *site))
      start.run().journal().end(RunState::interrupted, time_up->reason);
  });
}

}  // namespace weft::app
